// Stored games, the newest first.

import { get, memory, post } from "./api.js";
import { action, alertLine, h, tag } from "./dom.js";
import { date, named, percent, t } from "./texts.js";

export async function historyPage(page, number) {
  const { games, more } = await get(`/games?page=${number}`);
  const alert = alertLine();
  const deleter = (game) =>
    h(
      "button",
      {
        "aria-label": `${t("history.delete")} ${game.id}`,
        disabled: ["running", "paused"].includes(game.status),
        onclick: action(alert, async () => {
          if (!confirm(t("history.sure", game))) return;
          await post(`/games/${game.id}/delete`, { confirmed: true });
          await historyPage(page, games.length > 1 ? number : Math.max(number - 1, 0));
        }),
      },
      t("history.delete"),
    );
  page.show(
    h(
      ".page.stack",
      h("h1", t("nav.history")),
      alert,
      games.length
        ? gameList(games, deleter)
        : h("p.empty", t("history.none"), " ", h("a", { href: "#/" }, t("history.first"))),
      h(
        ".row",
        number > 0 && h("a.button", { href: `#/history/${number - 1}` }, t("history.newer")),
        more && h("a.button", { href: `#/history/${number + 1}` }, t("history.older")),
      ),
    ),
  );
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
