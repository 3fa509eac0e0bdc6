// The live page: which address opens what.

import { liveSource } from "./api.js";
import { field, h } from "./dom.js";
import { evalsPage } from "./evals.js";
import { gamePage } from "./game.js";
import { historyPage } from "./history.js";
import { launchPage } from "./launch.js";
import { leaderboardPage } from "./leaderboard.js";
import { lobbyPage } from "./lobby.js";
import { memory } from "./memory.js";
import { modelsPage } from "./models.js";
import { seatPage } from "./seat.js";
import { shell } from "./shell.js";
import { t, useTexts } from "./texts.js";

function start({ texts, lang }) {
  useTexts(texts, memory.get("lang") ?? lang);
  shell(document.body, {
    open,
    links: ["play", "models", "history", "leaderboard", "evals"],
    onLanguage: (chosen) => memory.set("lang", chosen),
    onFail: (error, page) => (error.refusal === "token" ? tokenForm(error, page) : null),
  });
}

function open([section, id = ""], query) {
  if (section === "token") {
    memory.set("token", id);
    history.replaceState(null, "", "#/");
  }
  const view = query.get("view") ?? "";
  const pages = new Map([
    ["game", (page) => gamePage(page, liveSource(page, id), view)],
    ["seat", (page) => seatPage(page, id)],
    ["lobby", (page) => lobbyPage(page, id)],
    ["evals", (page) => evalsPage(page, id)],
    ["models", modelsPage],
    ["history", (page) => historyPage(page, Number(id) || 0)],
    ["leaderboard", (page) => leaderboardPage(page, id)],
  ]);
  return [`${section}/${id}/${view}`, pages.get(section) ?? launchPage];
}

function tokenForm(error, page) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  function onsubmit(event) {
    event.preventDefault();
    memory.set("token", input.value.trim());
    page.reload();
  }
  return h(
    "form.sheet.narrow.stack",
    { onsubmit },
    h("h1", t("token.title")),
    h("p", error.message),
    field(t("token.label"), input),
    h("button.primary", t("token.enter")),
  );
}

start(JSON.parse(document.getElementById("settings").textContent));
