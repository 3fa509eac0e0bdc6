// Stored games, the newest first.

import { ask, follow } from "./api.js";
import { action, alertLine, h, redraw, report, searchBox, select, tag } from "./dom.js";
import { kept, memory } from "./memory.js";
import { date, named, percent, t } from "./texts.js";

const TYPING_MS = 250;

export async function historyPage(page, number) {
  const wanted = kept("history", { text: "", model: "", winner: "", guardrail: "" });
  const alert = alertLine();
  const list = h(".stack");
  let search = null;
  const deleter = (game) =>
    h(
      "button",
      {
        "aria-label": `${t("history.delete")} ${game.id}`,
        disabled: ["running", "paused"].includes(game.status),
        onclick: action(alert, async () => {
          if (!confirm(t("history.sure", game))) return;
          await ask("delete_game", { game: game.id, confirmed: true });
        }),
      },
      t("history.delete"),
    );

  function draw({ games, more }) {
    if (!games.length && number > 0) return location.replace(`#/history/${number - 1}`);
    const filtered = Object.values(wanted).some(Boolean);
    const none = filtered
      ? t("history.no_match")
      : [t("history.none"), " ", h("a", { href: "#/" }, t("history.first"))];
    redraw(list, [games, more, filtered], () => [
      games.length ? gameList(games, deleter) : h("p.empty", none),
      h(
        ".row",
        number > 0 && h("a.button", { href: `#/history/${number - 1}` }, t("history.newer")),
        more && h("a.button", { href: `#/history/${number + 1}` }, t("history.older")),
      ),
    ]);
  }

  async function find(wait) {
    search?.abort();
    const signal = AbortSignal.any([(search = new AbortController()).signal, page.signal]);
    await new Promise((done) => setTimeout(done, wait));
    const stream = follow({ ...page, signal }, "history", { page: number, ...wanted });
    (await stream.catch((error) => report(alert, error)))?.all(draw);
  }

  const want = (name, wait) => (value) => {
    wanted[name] = value;
    report(alert);
    find(wait);
  };
  const boxes = ["text", "model"].map((name) =>
    searchBox(t(`history.${name}`), wanted[name], want(name, TYPING_MS)),
  );
  function menu([name, pairs]) {
    const any = t(`history.any_${name}`);
    const known = [["", any], ...pairs];
    if (!known.some(([key]) => key === wanted[name])) known.push([wanted[name], wanted[name]]);
    return select(known, wanted[name], want(name, 0), { "aria-label": any });
  }
  const filters = h(".row.filters", boxes);
  page.show(h(".page.stack", h("h1", t("nav.history")), filters, alert, list));
  find(0);
  filters.append(...Object.entries(await ask("filters")).map(menu));
}

export const gameList = (games, button) =>
  h(
    ".sheet.games",
    games.map((game) => {
      const seat = !game.winner && memory.get(`seat.${game.id}`);
      const link = h(
        "a",
        { href: seat ? `#/seat/${seat}` : `#/game/${game.id}` },
        h(
          "span",
          h("b", game.title),
          " ",
          h("code", game.id),
          h(
            "small",
            t("history.size", { seats: game.seats.length, rounds: game.rounds }),
            " · ",
            date(game.created),
          ),
        ),
        h(
          "span.row",
          h("span.hint", game.models.map((model) => named("short", model)).join(", ")),
          game.people > 0 && tag(t("history.people", game), "accent"),
          game.recording && tag(t("recording.tag"), "accent"),
          game.fork && tag(t("history.fork")),
          game.faults > 0 && tag(t("game.faults", { rate: percent(game.faults) }), "warn"),
        ),
        game.winner
          ? h("span.result", t("history.winner", game))
          : h(`span.status.${game.status}`, t(`status.${game.status}`)),
      );
      return h(".entry", link, button?.(game));
    }),
  );
