// Stored games, the newest first.

import { get, memory } from "./api.js";
import { h, tag } from "./dom.js";
import { date, named, percent, t } from "./texts.js";

export async function historyPage(page, number) {
  const { games, more } = await get(`/games?page=${number}`);
  page.show(
    h(
      ".page.stack",
      h("h1", t("nav.history")),
      games.length
        ? gameList(games)
        : h("p.empty", t("history.none"), " ", h("a", { href: "#/" }, t("history.first"))),
      h(
        ".row",
        number > 0 && h("a.button", { href: `#/history/${number - 1}` }, t("history.newer")),
        more && h("a.button", { href: `#/history/${number + 1}` }, t("history.older")),
      ),
    ),
  );
}

export const gameList = (games) =>
  h(
    ".sheet.games",
    games.map((game) => {
      const seat = !game.winner && memory.get(`seat.${game.id}`);
      return h(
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
    }),
  );
