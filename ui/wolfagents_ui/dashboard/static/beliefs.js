// Belief against truth: who suspects whom beside the real roles, now and over time.

import { h, icon, redraw } from "./dom.js";
import { heading } from "./table.js";
import { percent, t } from "./texts.js";

const WIDTH = 640;
const HEIGHT = 380;
const PLOT = { left: 44, right: WIDTH - 86, top: 28, bottom: HEIGHT - 14 };
const LABEL = { height: 20, letter: 10 }; // at most, as on a phone

export function beliefs(table) {
  const element = h(".beliefs.scroll.pad", { tabindex: 0 });
  const side = table.about.hidden_side;

  function draw() {
    const { latest, history, phases } = follow(table);
    if (!Object.keys(latest).length) return h("p.empty", t("beliefs.none"));
    return [
      h(
        "section.sheet",
        h("h2", t("beliefs.now")),
        h("p.hint", t("beliefs.now_hint", { side })),
        h(".wide", { tabindex: 0 }, matrix(table, latest)),
      ),
      h(
        "section.sheet",
        h("h2", t("beliefs.over_time")),
        h("p.hint", t("beliefs.over_time_hint", { side })),
        chart(table, history, phases),
      ),
    ];
  }
  return { element, update: () => redraw(element, table.reached, draw) };
}

/** Each seat's latest beliefs, and after every step the mean of those who are in the dark. */
function follow(table) {
  const { seats, players } = table.about;
  const [latest, history, phases] = [{}, [], []];
  let cards = {};
  let phase = null;
  for (const line of table.shown) {
    cards = line.cards ?? cards;
    if (line.kind === "phase") phase = line;
    if (line.kind !== "belief") continue;
    latest[line.seat] = { ...latest[line.seat], ...line.suspicion }; // an update may name one seat
    if (players[line.seat].hidden) continue;
    if (history.at(-1)?.step === line.step) history.pop();
    if (phase && phases.at(-1)?.line !== phase) phases.push({ line: phase, at: history.length });
    const judges = Object.keys(latest).filter((seat) => !players[seat].hidden && !cards[seat].out);
    const means = seats
      .filter((seat) => !cards[seat].out)
      .map((seat) => {
        const given = judges.filter((judge) => judge !== seat && seat in latest[judge]);
        return [seat, given.reduce((sum, judge) => sum + latest[judge][seat], 0) / given.length];
      });
    history.push({
      step: line.step,
      means: new Map(means.filter(([, mean]) => !Number.isNaN(mean))),
    });
  }
  return { latest, history, phases };
}

function matrix(table, latest) {
  const { seats, players } = table.about;
  const { cards } = table;
  const head = (seat, scope) =>
    h(
      `th.${players[seat].hidden ? "truth" : "plain"}`,
      { scope, title: players[seat].role.name },
      icon(players[seat].role.icon),
      table.chip(seat),
      h("small", cards[seat].out ? h("s", players[seat].role.name) : players[seat].role.name),
    );
  const cell = (p) =>
    p === undefined ? h("td.blank", "·") : h("td", { style: `--heat: ${p}` }, percent(p));
  return h(
    `table.matrix.${seats.length > 6 ? "dense" : "roomy"}`,
    h(
      "tr",
      h("td"),
      seats.map((seat) => head(seat, "col")),
    ),
    seats
      .filter((seat) => seat in latest)
      .map((seat) =>
        h(
          "tr",
          head(seat, "row"),
          seats.map((other) => cell(other === seat ? undefined : latest[seat][other])),
        ),
      ),
  );
}

function chart(table, history, phases) {
  const { seats, players } = table.about;
  const x = (index) =>
    PLOT.left + (index * (PLOT.right - PLOT.left)) / Math.max(history.length - 1, 1);
  const y = (p) => PLOT.bottom - p * (PLOT.bottom - PLOT.top);
  const series = seats
    .map((seat) => ({
      seat,
      points: history.flatMap(({ means }, i) =>
        means.has(seat) ? [[x(i), y(means.get(seat))]] : [],
      ),
    }))
    .filter(({ points }) => points.length)
    .sort((a, b) => a.points.at(-1)[1] - b.points.at(-1)[1]);
  const gap = Math.min(22, (PLOT.bottom - PLOT.top) / series.length);
  let floor = 0; // labels are pushed down until none covers another
  const labels = labelRows(phases.map(({ line, at }) => ({ text: heading(line.text), x: x(at) })));
  const above = LABEL.height * Math.max(0, ...labels.map(({ row }) => row));
  const viewBox = `0 ${-above} ${WIDTH} ${HEIGHT + above}`;
  return h(
    "svg:svg.chart",
    { viewBox, role: "img", "aria-label": t("beliefs.over_time") },
    [0, 0.25, 0.5, 0.75, 1].map((p) => [
      h("svg:line.grid", { x1: PLOT.left, x2: PLOT.right, y1: y(p), y2: y(p) }),
      h("svg:text", { x: PLOT.left - 6, y: y(p) + 4, "text-anchor": "end" }, percent(p)),
    ]),
    labels.map(({ text, x: at, left, row }) => {
      const y = 14 - row * LABEL.height;
      return [
        h("svg:line.grid", { x1: at, x2: at, y1: y + 4, y2: PLOT.bottom }),
        h("svg:text.phase", { x: left, y }, text),
      ];
    }),
    series.map(({ seat, points }, rank) => {
      const [cx, cy] = points.at(-1);
      floor = Math.min(Math.max(cy, floor + gap), PLOT.bottom - gap * (series.length - rank - 1));
      return h(
        `svg:g.series.${players[seat].hidden ? "truth" : "plain"}`,
        { style: table.hue(seat) },
        h("svg:polyline", { points: points.join(" ") }),
        h("svg:line.leader", { x1: cx, y1: cy, x2: PLOT.right + 18, y2: floor }),
        h("svg:circle", { cx, cy, r: 4 }),
        h("svg:text", { x: PLOT.right + 22, y: floor + 5 }, `${seat} ${players[seat].role.icon}`),
      );
    }),
  );
}

/** Every phase keeps its label. One that would cover another goes in a row above it. */
function labelRows(labels) {
  const edges = [];
  return labels.map((label) => {
    const letters = [...label.text].reduce((sum, c) => sum + (c > "\u2e7f" ? 2 : 1), 0);
    const left = Math.min(label.x, WIDTH - letters * LABEL.letter);
    const free = edges.findIndex((edge) => edge <= left);
    const row = free < 0 ? edges.length : free;
    edges[row] = left + (letters + 1) * LABEL.letter;
    return { ...label, left, row };
  });
}
