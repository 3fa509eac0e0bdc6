// Stored games, the newest first.

import { ask, follow } from "./api.js";
import { action, alertLine, h, redraw, tag } from "./dom.js";
import { memory } from "./memory.js";
import { date, named, percent, t } from "./texts.js";

export async function historyPage(page, number) {
  const stream = await follow(page, "history", { page: number });
  const alert = alertLine();
  const list = h(".stack");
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
  page.show(h(".page.stack", h("h1", t("nav.history")), alert, list));
  stream.all(({ games, more }) => {
    if (!games.length && number > 0) return location.replace(`#/history/${number - 1}`);
    redraw(list, [games, more], () => [
      games.length
        ? gameList(games, deleter)
        : h("p.empty", t("history.none"), " ", h("a", { href: "#/" }, t("history.first"))),
      h(
        ".row",
        number > 0 && h("a.button", { href: `#/history/${number - 1}` }, t("history.newer")),
        more && h("a.button", { href: `#/history/${number + 1}` }, t("history.older")),
      ),
    ]);
  });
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
