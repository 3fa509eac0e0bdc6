// A seat's plan, and how it changed from the one before.

import { h } from "./dom.js";
import { t } from "./texts.js";

export const plansOf = (lines, seat) =>
  lines.filter((line) => line.kind === "plan" && line.seat === seat);

/** What is new is underlined, and what was given up is struck out. */
export function planBody({ goal, steps }, before) {
  const shown = (text, old) => (before && !old.includes(text) ? h("ins", text) : text);
  const dropped = before?.steps.filter((step) => !steps.includes(step)) ?? [];
  return [
    before && before.goal !== goal && h("p.words", h("del", before.goal)),
    h("p.words", h("b", shown(goal, [before?.goal]))),
    h(
      "ol",
      steps.map((step) => h("li", shown(step, before?.steps))),
      dropped.map((step) => h("li.dropped", h("del", step))),
    ),
  ];
}

/** On a card. It leads to all that the seat has planned and thought. */
export const planButton = ({ goal, steps, count }, onclick) =>
  h(
    "button.plan",
    { onclick, title: [goal, ...steps].join("\n") },
    h("b", count > 1 ? t("plans.number", { count }) : t("plans.first")),
    " ",
    goal,
  );
