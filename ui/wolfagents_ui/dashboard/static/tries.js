// A decision's original move and its tries, each with its reasoning, verdicts, tokens and time.

import { h, tag } from "./dom.js";
import { duration, named, percent, t } from "./texts.js";
import { plain } from "./values.js";

/** A move without its free words: what makes two moves the same. */
export function picked({ words }, { tool, arguments: args }) {
  const chosen = Object.entries(args).filter(([name]) => !words[tool].includes(name));
  return { ...(Object.keys(words).length > 1 && { tool }), ...Object.fromEntries(chosen) };
}

export function triesTable(table, decision, tries, buttons) {
  const { original, words } = decision;
  const choice = (row) => JSON.stringify(picked(decision, row));
  const differs = (row) => Boolean(original) && choice(row) !== choice(original);

  function entry(row, title) {
    const { tool, arguments: args, input_tokens: read, output_tokens: written } = row;
    const chosen = Object.entries(args).filter(
      ([name, value]) => !words[tool].includes(name) && (value !== null || name === "target"),
    );
    const facts = [
      named("short", row.agent ?? t(`sources.${row.source}`)),
      row.confidence !== null && percent(row.confidence),
      read !== null && t("usage.tokens", { read, written }),
      row.cost !== null && t("usage.cost", { cost: row.cost.toFixed(4) }),
      row.seconds !== null && duration(1000 * row.seconds),
    ];
    return h(
      `article.try.${differs(row) ? "differs" : "same"}`,
      h(
        "header.row",
        h("b", title),
        table.label("tools", tool),
        chosen.map(([name, value]) => tag(`${name}: ${plain(value ?? "–")}`, "accent")),
        row.source === "fallback" && tag(t("sources.fallback"), "warn"),
      ),
      words[tool].map((name) => h("p.words", args[name])),
      row.reasoning && h("p.words.reasoning", row.reasoning),
      row.guardrail_events.map(({ cause, outcome }) =>
        h(
          "p.verdict",
          "🛡 ",
          t("story.guard", {
            cause: table.label("causes", cause),
            outcome: table.label("outcomes", outcome),
          }),
        ),
      ),
      h(
        "footer.row",
        h("span.hint", facts.filter(Boolean).join(" · ")),
        h("span.push"),
        buttons(row),
      ),
    );
  }

  const changed = { count: tries.filter(differs).length, all: tries.length };
  return [
    original ? entry(original, t("forks.original")) : h("p.hint", t("forks.unanswered")),
    original && tries.length > 0 && h("p.notice", t("lab.changed", changed)),
    tries.map((row, index) => entry(row, t("lab.try", { number: index + 1 }))),
  ];
}
