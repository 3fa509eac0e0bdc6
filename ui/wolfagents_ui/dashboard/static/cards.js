// A card for each seat, with as much as this view knows.

import { h, icon, redraw, tag } from "./dom.js";
import { planButton, plansOf } from "./plans.js";
import { named, percent, t } from "./texts.js";

const SLOW = 3; // seconds after which a card shows how long its seat has been waited for

export function cards(table, { you, onplan } = {}) {
  const { seats, lang } = table.about;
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
      const { live } = table;
      const acted = !winners && latest?.seat === seat && (latest.tool ?? t("cards.speaking"));
      const plans = plansOf(table.shown, seat);
      const state = {
        ...known[seat],
        seat,
        thought,
        draft: live && table.drafts[seat],
        plan: plans.length > 0 && { ...plans.at(-1), count: plans.length },
        doing: live && table.waiting[seat] ? deciding(table, seat) : acted,
        won: winners?.includes(seat),
        player: table.god && playerOf(table, seat),
        you: seat === you,
      };
      const classes = { out: state.out, unsure: unsure(thought), active: state.doing };
      for (const [name, on] of Object.entries(classes))
        nodes[index].classList.toggle(name, Boolean(on));
      redraw(nodes[index], state, () => card(table, state, onplan));
    });
  }
  const attributes = { tabindex: 0, lang, "aria-label": t("cards.label") };
  return {
    element: h(`section.cards.scroll.${seats.length > 6 ? "many" : "few"}`, attributes, nodes),
    update,
  };
}

function deciding(table, seat) {
  const seconds = table.waited(seat);
  const tool = table.waiting[seat];
  return t(table.god && seconds >= SLOW ? "cards.deciding_for" : "cards.deciding", {
    tool,
    seconds,
  });
}

/** Who held the seat at the reader's place. A fork or a resume may have changed that since. */
function playerOf(table, seat) {
  const now = table.about.players[seat];
  const moved = (line) => ["model", "human"].includes(line.moves?.[seat]?.source);
  const line = !table.live && (table.last(moved) ?? table.lines.find(moved));
  const { model } = line ? line.moves[seat] : now;
  return (model ?? null) === (now.model ?? null) ? now : { model };
}

/** Low confidence is no alarm by itself: only a fall that the guardrail saw, and that stood. */
export const unsure = (thought) => Boolean(thought?.shaken) && thought.confidence < 0.5;

export function confidence(thought) {
  if (thought.confidence === null) return null;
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

function card(table, state, onplan) {
  const { seat, name, role, out, thought, draft, plan, doing, won, player, you } = state;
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
    facts(state.facts),
    draft
      ? h(".draft", { title: t("cards.draft") }, h("p", draft))
      : thought && h("p.latest", { title: thought.reasoning }, thought.reasoning),
    plan && onplan && !out && planButton(plan, () => onplan(seat)),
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
                player.temperature != null && [
                  " · ",
                  h("abbr", { title: t("traces.temperature") }, `T ${player.temperature}`),
                ],
              ),
              h("p", { title: player.strategy }, player.strategy),
            ],
      ),
  ];
}
