// A card for each seat, with as much as this view knows.

import { h, icon, redraw, tag } from "./dom.js";
import { LOW_CONFIDENCE } from "./table.js";
import { named, percent, t } from "./texts.js";

export function cards(table, { you } = {}) {
  const { seats, players, lang } = table.about;
  const nodes = seats.map((seat) =>
    h("article.card", { style: table.hue(seat), "data-seat": seat }),
  );

  function update() {
    const known = table.cards;
    const latest = table.last((line) =>
      ["thought", "speech", "phase", "votes"].includes(line.kind),
    );
    const winners = table.phase?.winners;
    seats.forEach((seat, index) => {
      const thought = table.last((line) => line.kind === "thought" && line.seat === seat);
      const waited = table.position === null && table.waiting[seat];
      const acted = !winners && latest?.seat === seat && (latest.tool ?? t("cards.speaking"));
      const state = {
        ...known[seat],
        seat,
        thought: thought && { reasoning: thought.reasoning, confidence: thought.confidence },
        doing: waited ? t("cards.deciding", { tool: waited }) : acted,
        won: winners?.includes(seat),
        player: players?.[seat],
        you: seat === you,
      };
      const classes = { out: state.out, unsure: unsure(thought), active: state.doing };
      for (const [name, on] of Object.entries(classes))
        nodes[index].classList.toggle(name, Boolean(on));
      redraw(nodes[index], state, () => card(table, state));
    });
  }
  const attributes = { tabindex: 0, lang, "aria-label": t("cards.label") };
  return {
    element: h(`section.cards.scroll.${seats.length > 6 ? "many" : "few"}`, attributes, nodes),
    update,
  };
}

export const unsure = (thought) =>
  thought?.confidence != null && thought.confidence < LOW_CONFIDENCE;

export function confidence(thought) {
  const low = unsure(thought);
  return h(
    `span.confidence.${low ? "low" : "fine"}`,
    { title: t("cards.confidence") },
    low && h("span", { role: "img", "aria-label": t("cards.unsure") }, "⚠"),
    h("span.meter", h("span", { style: `width: ${percent(thought.confidence)}` })),
    percent(thought.confidence),
  );
}

export const facts = (pairs) =>
  pairs?.length > 0 &&
  h(
    "dl.facts",
    pairs.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
  );

function card(table, { seat, name, role, out, facts: known, thought, doing, won, player, you }) {
  return [
    h(
      "header",
      h(".face", icon(role?.icon ?? "?")),
      h(
        "div",
        h(
          "h3",
          table.chip(seat),
          name && h("span", name),
          won &&
            h("span", { role: "img", "aria-label": t("cards.won"), title: t("cards.won") }, "🏆"),
        ),
        h("p.role", role?.name ?? t("cards.unknown")),
      ),
    ),
    h(
      ".state",
      out && h("span.fate", out),
      doing ? h("span.doing", doing) : !out && h("span.alive", t("cards.alive")),
      you && tag(t("cards.you"), "accent"),
      thought && confidence(thought),
    ),
    facts(known),
    thought && h("p.latest", { title: thought.reasoning }, thought.reasoning),
    player &&
      h(
        "footer",
        !player.model
          ? t("cards.person")
          : [
              h(
                "p",
                { title: named("models", player.model) },
                named("short", player.model),
                " · ",
                h("abbr", { title: t("traces.temperature") }, `T ${player.temperature}`),
              ),
              h("p", { title: player.strategy }, player.strategy),
            ],
      ),
  ];
}
