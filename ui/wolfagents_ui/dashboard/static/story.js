// The table talk, private channels and votes, as a story.

import { h, icon, scroller, tag } from "./dom.js";
import { objection, tileOf } from "./guardrails.js";
import { heading, lineList } from "./table.js";
import { t } from "./texts.js";

export function story(table, { wanted, following } = {}) {
  const { element, follow } = scroller("div.story", t("story.label"), following);
  element.lang = table.about.lang;
  const draw = lineList(
    table,
    element,
    (line, cards, index) => KINDS[line.kind]?.(table, line, cards, index),
    wanted,
  );
  return {
    element: h("section.panel", element),
    update() {
      const nodes = draw();
      follow(table.jumps);
      return nodes;
    },
  };
}

const KINDS = {
  phase: (table, line) =>
    h(
      "h2.chapter",
      table.lines.some(({ night }) => night) && icon(line.night ? "☾" : "☀"),
      heading(line.text),
    ),
  deal: (table, line) => !table.god && note(table, line),
  note,
  out: (table, line) =>
    h(".event.fallen", h("span", line.text), heardBy(table, line), marks(table, line)),
  ending: (_, line) => h(".ending", icon("🏆"), h("p", line.text)),
  speech,
  votes,
  guard: (table, line, _, index) =>
    h(
      ".event.guard",
      h(
        "a",
        { href: table.href("guardrails", tileOf(line), index) },
        icon("🛡"),
        " ",
        line.seat && `${line.seat} · `,
        objection(line),
      ),
      line.injected && tag(t("injected"), "warn"),
    ),
};

function note(table, line, _, index) {
  const { lines } = table;
  const again = (other) => table.god && line.private && other?.text === line.text;
  if (again(lines[index - 1])) return null; // the same words, told to one seat after another
  const audience = [...(line.audience ?? [])];
  for (let next = index + 1; again(lines[next]); next++) audience.push(...lines[next].audience);
  return h(
    `.event.${line.private ? "private" : "public"}`,
    h("span", line.text),
    heardBy(table, { ...line, audience }),
    marks(table, line),
  );
}

function speech(table, line, cards) {
  const card = cards[line.seat];
  return h(
    `article.speech.${line.private ? "private" : "public"}`,
    { style: table.hue(line.seat) },
    card.role ? h(".face", icon(card.role.icon)) : h(".face.unknown", icon(line.seat)),
    h(
      ".bubble",
      h(
        "header",
        table.chip(line.seat),
        card.name && h("b", card.name),
        table.god && h("span.role", card.role.name),
        Object.entries(line.marks).map(([mark, name]) => tag(t(`story.${mark}`, { name }), mark)),
        heardBy(table, line),
        marks(table, line),
      ),
      h("p.words", line.words),
    ),
  );
}

function votes(table, line, cards) {
  const ballots = Object.entries(line.votes);
  const weigh = (voters) => voters.reduce((sum, seat) => sum + (line.weights[seat] ?? 1), 0);
  const tally = [...new Set(ballots.map(([, target]) => target))]
    .map((target) => [target, ballots.filter((vote) => vote[1] === target).map(([voter]) => voter)])
    .sort(([a, forA], [b, forB]) => !a - !b || weigh(forB) - weigh(forA));
  const whole = weigh(Object.keys(line.votes));
  const voter = (seat) => {
    const move = line.moves?.[seat];
    const chip = table.chip(seat);
    return [
      move?.span
        ? h("a", { href: table.href("traces", move.span), title: t("prompt") }, chip)
        : chip,
      line.weights[seat] && h("small", `×${line.weights[seat]}`),
      move && origin(move),
    ];
  };
  return h(
    "table.votes",
    h("caption", t(line.of === "sheriff_votes" ? "story.sheriff_votes" : "story.votes")),
    tally.map(([target, voters]) =>
      h(
        "tr",
        h(
          "th",
          { scope: "row" },
          target ? [table.chip(target), " ", cards[target].name] : t("story.abstained"),
        ),
        h(
          "td.tally",
          h("span", { style: `width: ${(100 * weigh(voters)) / whole}%` }),
          weigh(voters),
        ),
        h("td", h(".row", voters.map(voter))),
      ),
    ),
  );
}

function heardBy(table, line) {
  if (!line.private) return null;
  return h(
    "span.heard",
    table.god ? line.audience.join(", ") || t("story.god_only") : t("story.private"),
  );
}

/** Says so when a move wasn't a model's own. */
const origin = (move) => [
  ["fallback", "edited"].includes(move.source) && tag(t(`sources.${move.source}`), "warn"),
  move.injected && tag(t("injected"), "warn"),
];

/** Where a line came from, and the way to its prompt. Only the god view is told. */
export function marks(table, line) {
  const [move] = Object.values(line.moves ?? {});
  return (
    move && [
      origin(move),
      move.span &&
        h(
          "a.why",
          { href: table.href("traces", move.span) },
          t(move.source === "model" ? "prompt" : "trace"),
        ),
    ]
  );
}
