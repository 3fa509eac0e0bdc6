// The banner over a game: day or night, and how the game stands.

import { h, redraw, tag } from "./dom.js";
import { named, percent, t } from "./texts.js";

export const heading = (text) => text.replace(/[.。]$/, "");

export function sky(table, ...tools) {
  const { about } = table;
  const title = h("h1");
  const status = h("span");
  const facts = [
    about.title,
    about.seed != null && t("game.seed", { seed: about.seed }),
    ...about.models.map((model) => named("models", model)),
  ];
  const element = h(
    ".sky",
    h(".orb"),
    h(
      ".sky-text",
      h(".row", title, status),
      h(
        "p",
        facts.filter(Boolean).join(" · "),
        " ",
        about.faults > 0 && tag(t("game.faults", { rate: percent(about.faults) }), "warn"),
      ),
    ),
    h(".row.sky-tools", tools),
  );

  function update() {
    const { phase, state } = table;
    const text = !phase
      ? about.title
      : phase.kind === "ending"
        ? t("game.over")
        : heading(phase.text);
    const now = table.position === null ? state.status : "replay";
    redraw(title, text, () => text);
    redraw(status, now, () => h(`span.status.${now}`, t(`status.${now}`)));
  }
  return { element, update };
}
