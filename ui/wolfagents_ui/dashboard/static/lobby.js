// The host's page for a game with friends: a link for each, who has joined, and Start.

import { ask, follow } from "./api.js";
import { action, alertLine, h, icon, onThisMachine, redraw, tag } from "./dom.js";
import { memory } from "./memory.js";
import { t } from "./texts.js";

export async function lobbyPage(page, link) {
  const stream = await follow(page, "lobby", {}, link);
  const { about, people } = stream.first;
  memory.set(`lobby.${about.id}`, link);
  const alert = alertLine();
  const marks = people.map(() => h("span", { role: "status" }));
  const footer = h(".row");
  const start = action(alert, async () => {
    await ask("control", { game: about.id, action: "resume" });
    location.hash = `#/seat/${people[0].token}`;
  });

  page.show(
    h(
      ".page",
      h(
        "section.sheet.narrow.stack",
        h("div", h("h1", t("lobby.title", about)), h("p.hint", t("lobby.hint"))),
        onThisMachine() && h("p.notice", t("lobby.local")),
        people.map((person, index) => invitation(person, index, marks[index])),
        alert,
        footer,
      ),
    ),
  );
  stream.all(({ about: { status }, people: now }) => {
    now.forEach(({ joined }, index) =>
      redraw(
        marks[index],
        joined,
        () => index > 0 && (joined ? tag(t("lobby.joined"), "good") : tag(t("lobby.not_joined"))),
      ),
    );
    redraw(footer, status, () =>
      status === "lobby"
        ? h("button.primary.big", { onclick: start }, t("lobby.start"))
        : h("a.button.primary", { href: `#/seat/${people[0].token}` }, t("game.back_to_seat")),
    );
  });
}

function invitation({ token, role }, index, mark) {
  const name = index ? t("launch.friend", { number: index }) : t("launch.you");
  const address = `${location.origin}/#/seat/${token}`;
  const input = h("input", {
    readonly: true,
    value: address,
    "aria-label": name,
    onfocus: () => input.select(),
  });
  async function onclick({ currentTarget: button }) {
    await navigator.clipboard.writeText(address);
    button.textContent = t("copied");
  }
  return h(
    ".invitation",
    h(
      ".row",
      h("b", name),
      h("span.hint", role ? [icon(role.icon), " ", role.name] : t("launch.draw")),
      mark,
    ),
    // Browsers offer the clipboard on loopback and HTTPS only. Elsewhere a tap selects the link.
    h(".row", input, navigator.clipboard && h("button", { onclick }, t("copy_link"))),
    h("details.raw", h("summary", t("lobby.mcp")), h("pre", `${location.origin}/mcp/${token}`)),
  );
}
