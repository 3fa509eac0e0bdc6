// The banner over a game: day or night, and how the game stands.

import { h, redraw, tag } from "./dom.js";
import { heading } from "./table.js";
import { named, percent, t } from "./texts.js";

export function sky(table, ...tools) {
  const { about } = table;
  const title = h("h1");
  const status = h("span");
  const spent = h("span.usage");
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
      h(".row", title, status, spent),
      h(
        "p",
        facts.filter(Boolean).join(" · "),
        " ",
        about.recording && h("span.recording", `· ${t("recording.label")}`),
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
    const now = !table.live
      ? "replay"
      : table.trailing && state.status === "finished"
        ? "running"
        : state.status;
    redraw(title, text, () => text);
    redraw(status, now, () => h(`span.status.${now}`, t(`status.${now}`)));
    redraw(spent, table.usage, () => table.usage.length > 0 && usage(table.usage));
  }
  return { element, update };
}

/** Tokens and cost so far. Each model's own are in the tooltip. */
function usage(models) {
  const line = (rows) => {
    const sum = (name) => rows.reduce((total, row) => total + (row[name] ?? 0), 0);
    const [read, written] = ["input_tokens", "output_tokens"].map((n) => sum(n).toLocaleString());
    const whole = rows.every((row) => row.cost !== null && !row.unmetered);
    const cost = sum("cost").toFixed(sum("cost") < 1 ? 4 : 2);
    return [
      sum("input_tokens") ? t("usage.tokens", { read, written }) : t("usage.no_tokens"),
      t(whole ? "usage.cost" : sum("cost") ? "usage.some_cost" : "usage.no_cost", { cost }),
    ].join(" · ");
  };
  const title = models.map((row) => `${row.model}: ${line([row])}`).join("\n");
  return h("span.tag", { title }, line(models));
}
