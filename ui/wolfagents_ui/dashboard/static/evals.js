// The Evals page: the leak guard on one speech, the suites, and the cases that were kept.

import { ask, follow, save } from "./api.js";
import { action, alertLine, field, h, redraw, select } from "./dom.js";
import { leakBox } from "./leaks.js";
import { kept } from "./memory.js";
import { suiteReport } from "./report.js";
import { named, t } from "./texts.js";

// What each suite can be given.
const SUITES = {
  leaks: ["model"],
  isolation: ["games"],
  faults: ["model", "games"],
  rules: ["games"],
  decisions: ["model", "kept"],
};

export async function evalsPage(page, asked) {
  const [stream, { games }] = await Promise.all([follow(page, "evals"), ask("guarded_games")]);
  const chosen = kept("evals", { suite: "leaks", model: "offline", games: "", kept: false });
  if (asked === "decisions") Object.assign(chosen, { suite: asked, kept: true });
  const leaks = leakBox(games);
  const alert = alertLine();
  const [inputs, status, report, cases] = [h(".grid"), h(".row"), h(".stack"), h(".stack.tight")];
  let news = stream.first;

  const set = (name) => (value) => {
    chosen[name] = value;
    draw();
  };
  const CONTROLS = {
    model() {
      const models = news.models.map((model) => [model, named("short", model)]);
      return field(t("launch.model"), select(models, chosen.model, set("model")));
    },
    games() {
      const oninput = ({ target }) => (chosen.games = target.value.trim());
      const usual = { inputmode: "numeric", placeholder: t("evals.usual") };
      return field(t("evals.games"), h("input", { ...usual, value: chosen.games, oninput }));
    },
    kept() {
      const sources = [false, true].map((own) => [own, t(own ? "evals.kept" : "evals.shipped")]);
      return field(t("evals.cases"), select(sources, chosen.kept, set("kept")));
    },
  };
  const onsubmit = action(alert, () => {
    const given = SUITES[chosen.suite].map((name) => [name, chosen[name] || undefined]);
    return ask("run_suite", { suite: chosen.suite, ...Object.fromEntries(given) });
  });
  const button = (label, run, name) =>
    h("button", { type: "button", onclick: action(alert, run), "aria-label": name }, label);

  function progress(suite, run) {
    if (!run) return h("button.primary", t("evals.run"));
    return [
      button(t("controls.stop"), () => ask("stop_suite")),
      h("progress", { value: run.done, max: run.total, "aria-label": t(`suites.${suite}`) }),
      h("span.count", run.total ? `${suite} ${run.done} / ${run.total}` : t("evals.starting")),
    ];
  }

  function keptCases() {
    const download = async () => save("cases.jsonl", (await ask("kept_cases")).text);
    const drop = (id) =>
      button(t("add.remove"), () => ask("drop_case", { case: id }), `${t("add.remove")} ${id}`);
    return [
      h("h2", t("evals.kept")),
      h("p.hint", t(news.kept.length ? "evals.kept_hint" : "evals.none_kept")),
      news.kept.filter(Boolean).map((id) => h(".row.offer", h("span", h("code", id)), drop(id))),
      news.kept.length > 0 && h(".row", button(t("evals.download_cases"), download)),
    ];
  }

  function draw() {
    const { suite } = chosen;
    if (!news.models.includes(chosen.model)) chosen.model = "offline";
    const running = Object.entries(news.runs).find(([, run]) => run.running) ?? [];
    const run = news.runs[suite];
    const download = async () =>
      save(`${suite}.json`, JSON.stringify(await ask("eval_report", { suite })));
    redraw(inputs, [suite, news.models], () => SUITES[suite].map((name) => CONTROLS[name]()));
    redraw(status, [running[0], running[1]?.done], () => progress(...running));
    redraw(report, [suite, run?.running || run], () => {
      if (!run || run.running) return null;
      if (!run.report) return h("p.alert", run.error ?? t("evals.stopped"));
      return [suiteReport(run, leaks.load), h(".row", button(t("evals.download"), download))];
    });
    redraw(cases, news.kept, keptCases);
  }

  const suites = Object.keys(SUITES).map((suite) => [suite, t(`suites.${suite}`)]);
  const form = h(
    "form.sheet.stack",
    { onsubmit },
    h("div", h("h2", t("evals.suites")), h("p.hint", t("evals.hint"))),
    field(t("evals.suite"), select(suites, chosen.suite, set("suite"))),
    inputs,
    alert,
    status,
    report,
  );
  page.show(
    h(".page.stack", h("h1", t("nav.evals")), leaks.element, form, h("section.sheet", cases)),
  );
  stream.all((latest) => {
    news = latest;
    draw();
  });
  if (asked) form.scrollIntoView();
}
