// An eval suite's report, with the figures that `wolfagents eval` prints.

import { h, tag } from "./dom.js";
import { t } from "./texts.js";
import { pairs } from "./values.js";

const FIELDS = [
  "suite",
  "ok",
  "about",
  "passed",
  "failed",
  "checks",
  "breakdown",
  "seconds",
  "cases",
];
const EMPTY = ["null", '""', "[]", "{}"];

const share = (fraction) => `${(100 * fraction).toFixed(1)}%`;
const words = (name) => name.replaceAll("_", " ");

function figure(value) {
  if (value === null) return "–";
  if (typeof value === "number")
    return String(Number.isInteger(value) ? value : +value.toPrecision(3));
  if (Array.isArray(value)) return value.map(figure).join(", ");
  if (typeof value !== "object") return String(value);
  if (!("interval" in value))
    return Object.entries(value)
      .map(([k, v]) => `${k} ${figure(v)}`)
      .join(", ");
  const { count, total, rate, interval } = value;
  return total ? `${count}/${total} ${share(rate)} [${interval.map(share).join(", ")}]` : "–";
}

const tableOf = (head, rows) =>
  h(
    ".wide",
    { tabindex: 0 },
    h(
      "table.figures.report",
      h(
        "tr",
        head.map((name) => h("th", { scope: "col" }, name)),
      ),
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

/** `tryLeak` is given a leak case that the reader wants to look into. */
export function suiteReport({ report, cases }, tryLeak) {
  const { suite, ok, about, checks, breakdown } = report;
  const figures = Object.entries(report).filter(([name]) => !FIELDS.includes(name));
  const verdict = (fine) => tag(t(fine ? "evals.pass" : "evals.fail"), fine ? "good" : "bad");

  function failing({ id, problem, passes, tries }) {
    const [held, seed] = [cases[id], /^seed (\d+)/.exec(id)?.[1]];
    const known = Object.entries(held ?? {}).filter(
      ([, value]) => !EMPTY.includes(JSON.stringify(value)),
    );
    return h(
      "details.failing",
      h("summary", h("code", id), " ", tries > 1 && `${passes}/${tries} · `, problem),
      held && pairs(Object.fromEntries(known)),
      seed && h("pre", `wolfagents eval ${suite} --games 1 --seed ${seed}`),
      held &&
        suite === "leaks" &&
        h("button", { type: "button", onclick: () => tryLeak(held) }, t("evals.look")),
    );
  }

  return [
    h(
      ok ? "p.notice" : "p.alert",
      h("b", t(ok ? "evals.met" : "evals.missed")),
      " ",
      t("evals.counts", report),
    ),
    h("p", { lang: "en" }, about),
    tableOf(
      ["", ...["check", "measured", "needed"].map((name) => t(`evals.${name}`))],
      checks.map((check) => [verdict(check.ok), check.name, figure(check.measured), check.needed]),
    ),
    checks
      .flatMap((check) => check.failures)
      .slice(0, 20)
      .map((text) => h("p.hint.words", text)),
    h(
      "details",
      h("summary", t("evals.figures")),
      pairs(Object.fromEntries(figures.map(([name, value]) => [words(name), figure(value)]))),
      breakdown.length > 0 &&
        tableOf(
          Object.keys(breakdown[0]).map(words),
          breakdown.map((row) => Object.values(row).map(figure)),
        ),
    ),
    report.cases.length > 0 &&
      h(
        "div",
        h("h3", t("evals.failing")),
        h(".scroll.failures", { tabindex: 0 }, report.cases.map(failing)),
      ),
  ];
}
