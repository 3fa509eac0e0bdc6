// A tournament's standings. Each row of a plot opens the games behind it.

import { ask, follow, save } from "./api.js";
import { action, alertLine, fill, h, redraw, select } from "./dom.js";
import { date, named, percent, t } from "./texts.js";

const SIDES = { rating: null, win_rate: null, hidden_win_rate: "hidden", open_win_rate: "open" };
const BESIDE_THE_CHART = 3; // entrants whose table fits half the page
const colour = (index) => `--hue: ${(275 + index * 137.5) % 360}`;
const label = ({ name, model, label }) =>
  name.startsWith(model) ? named("short", model) + name.slice(model.length) : label;

export async function leaderboardPage(page, chosen) {
  const stream = await follow(page, "leaderboard", { chosen });
  const element = h(".page.stack");
  const shown = { entrant: null, side: null }; // whose games are open
  page.show(element);
  stream.all((news) => redraw(element, news, () => leaderboard(news, shown)));
}

function leaderboard({ tournaments, report }, shown) {
  const title = h("h1", t("nav.leaderboard"));
  const command = "wolfagents tournament --games 40 --model offline --model random";
  if (!report) return [title, h(".empty", h("p", t("leaderboard.none")), h("pre", command))];
  const menu = select(
    tournaments.map((row) => [row.id, `${date(row.created)} · ${row.names.join(", ")}`]),
    report.id,
    (picked) => (location.hash = `#/leaderboard/${picked}`),
    { "aria-label": t("leaderboard.tournament") },
  );
  const alert = alertLine();
  const onclick = action(alert, async () =>
    save(`wolfagents-${report.id}.csv`, (await ask("export_csv", { tournament: report.id })).text),
  );
  return [
    h(
      ".row.spread",
      h("div", title, h("p.hint", report.heading)),
      h(".row", menu, h("button", { onclick }, t("export.csv"))),
    ),
    alert,
    report.results.length
      ? standings(report, shown)
      : h(".empty", h("p", t("leaderboard.no_games"))),
    h(
      "div",
      report.notes.map((note) => h("p.hint", note)),
    ),
  ];
}

function standings(report, shown) {
  const games = h("section.sheet.stack.tight", { tabindex: -1 });
  function showGames(entrant, side) {
    Object.assign(shown, { entrant, side });
    fill(games, results(report, entrant, side));
    games.focus();
  }
  fill(games, results(report, shown.entrant ?? report.entrants[0], shown.side));
  const [table, chart] = [figures(report), calibration(report.entrants)];
  return [
    report.verdicts.length > 0 &&
      h(
        ".notice",
        report.verdicts.map((verdict) => h("p", verdict)),
      ),
    h(
      ".sides",
      Object.keys(SIDES).map((name) => intervals(report, name, showGames)),
    ),
    games,
    report.entrants.length > BESIDE_THE_CHART
      ? [table, h(".sides", chart)]
      : h(".sides", table, chart),
  ];
}

function intervals({ entrants, rows }, name, showGames) {
  const known = entrants.map((entrant) => entrant[name]).filter(Boolean);
  if (!known.length) return null;
  const [least, most] =
    name !== "rating"
      ? [0, 1]
      : [
          Math.min(...known.map(({ low }) => low)) - 20,
          Math.max(...known.map(({ high }) => high)) + 20,
        ];
  const at = (value) => `${(100 * (value - least)) / (most - least)}%`;
  return h(
    "section.sheet.plot",
    h("h2", rows[name].label),
    entrants.map((entrant, index) => {
      const figure = entrant[name];
      return h(
        "button.interval",
        {
          style: colour(index),
          title: t("leaderboard.show"),
          onclick: () => showGames(entrant, SIDES[name]),
        },
        h("span", label(entrant)),
        h("span.count", rows[name].cells[index]),
        h(
          "span.axis",
          figure && [
            h("span.range", {
              style: `left: ${at(figure.low)}; right: calc(100% - ${at(figure.high)})`,
            }),
            h("span.point", { style: `left: ${at(figure.value)}` }),
          ],
        ),
      );
    }),
  );
}

/** A square for each game that an entrant played, from one side or from both. */
function results(report, entrant, only) {
  const rows = (only ? [only] : ["hidden", "open"]).map((side) => [
    h("h4", t(`leaderboard.as_${side}`, report)),
    h(
      ".row.squares",
      report.results
        .filter((game) => game[side] === entrant.name)
        .map((game) => {
          const [outcome, mark] = !game.won
            ? ["drawn", "="]
            : game.won === side
              ? ["won", "✓"]
              : ["lost", "✕"];
          const title = t("leaderboard.game", game);
          return h(
            `a.${outcome}`,
            { href: `#/game/${game.game_id}`, title, "aria-label": title },
            mark,
          );
        }),
    ),
  ]);
  return [
    h("h2", t("leaderboard.games", { name: label(entrant) })),
    h("p.hint", t("leaderboard.games_hint")),
    rows,
  ];
}

const figures = ({ entrants, rows }) =>
  h(
    "section.sheet.wide",
    { tabindex: 0 },
    h(
      "table.figures",
      h(
        "tr",
        h("td"),
        entrants.map((entrant) => h("th", { scope: "col" }, label(entrant))),
      ),
      Object.values(rows).map((row) =>
        h(
          "tr",
          h("th", { scope: "row" }, row.label),
          row.cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

function calibration(entrants) {
  if (!entrants.some((entrant) => entrant.calibration.length)) return null;
  const x = (p) => 50 + 380 * p;
  const y = (p) => 320 - 300 * p;
  return h(
    "section.sheet.stack.tight",
    h("h2", t("leaderboard.calibration")),
    h("p.hint", t("leaderboard.calibration_hint")),
    h(
      "svg:svg.chart",
      { viewBox: "0 0 460 350", role: "img", "aria-label": t("leaderboard.calibration") },
      [0, 0.25, 0.5, 0.75, 1].map((p) => [
        h("svg:line.grid", { x1: x(0), x2: x(1), y1: y(p), y2: y(p) }),
        h("svg:text", { x: x(0) - 8, y: y(p) + 4, "text-anchor": "end" }, percent(p)),
        h("svg:text", { x: x(p), y: y(0) + 22, "text-anchor": "middle" }, percent(p)),
      ]),
      h("svg:line.ideal", { x1: x(0), y1: y(0), x2: x(1), y2: y(1) }),
      entrants.map(({ calibration: bins }, index) => {
        const most = Math.max(...bins.map(({ count }) => count));
        return h(
          "svg:g.series",
          { style: colour(index) },
          bins.map(({ stated, observed, count }) =>
            h("svg:circle", {
              cx: x(stated),
              cy: y(observed),
              r: 3 + 9 * Math.sqrt(count / most),
              opacity: 0.75,
            }),
          ),
        );
      }),
    ),
    h(
      ".row",
      entrants.map(
        (entrant, index) =>
          entrant.calibration.length > 0 &&
          h("span.chip", { style: colour(index) }, label(entrant)),
      ),
    ),
  );
}
