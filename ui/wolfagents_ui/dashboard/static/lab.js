// Try again: one decision with another prompt, model or temperature, beside what was done.

import { action, alertLine, field, fill, h, report } from "./dom.js";
import { keeping } from "./keeping.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";
import { triesTable } from "./tries.js";
import { modelMenu, turnMenu } from "./turns.js";

export function lab(table, { source, page }) {
  const typed = kept(`lab.${source.id}`, {
    model: null,
    temperature: "",
    times: "5",
    strategies: {},
  });
  const [alert, results] = [alertLine(), h("section.sheet.stack", { hidden: true })];
  const turns = turnMenu(table, typed, t("lab.decision"), load);
  const models = modelMenu(table, typed, t("launch.model"));
  const strategy = h("textarea", {
    rows: 7,
    maxlength: 20_000,
    lang: table.about.lang,
    oninput: () => edit(strategy.value),
  });
  const box = (name, attributes) =>
    h("input", {
      inputmode: "decimal",
      value: typed[name],
      oninput: ({ target }) => (typed[name] = target.value.trim()),
      ...attributes,
    });
  let decision = null; // {step, seat, role, original, strategy, words}

  /** An edit is kept for the role, so that it can be tried on that role's other decisions. */
  function edit(text) {
    typed.strategies = { ...typed.strategies, [decision.role]: text };
  }

  async function load(turn) {
    [decision, results.hidden, strategy.disabled] = [null, true, true];
    fill(alert, !turn && t("forks.no_such_turn"));
    if (!turn) return;
    const { step, seat } = turn;
    const found = await source
      .ask("decision", { step, seat })
      .catch((error) => report(alert, error));
    if (!found || step !== turns.chosen()?.step || seat !== turns.chosen().seat) return;
    decision = { ...found, step, seat, role: table.about.players[seat].role.key };
    Object.assign(strategy, {
      disabled: false,
      value: typed.strategies[decision.role] ?? found.strategy,
    });
    show([]);
  }

  function show(tries) {
    const keep = keeping(source, decision);
    const title = h("h2", t(tries.length ? "lab.results" : "lab.original_move"));
    fill(results, title, triesTable(table, decision, tries, keep.buttons), keep.element).hidden =
      false;
  }

  function order() {
    const { step, seat } = decision;
    const edited = strategy.value.trim() !== decision.strategy.trim() && strategy.value;
    const edits = {
      model: typed.model,
      temperature: typed.temperature || null,
      strategy: edited || null,
    };
    return { step, seat, edits };
  }

  const button = h("button.primary", t("lab.ask"));
  const onsubmit = action(alert, async () => {
    if (!decision) return;
    const asked = decision;
    fill(button, t("lab.asking"));
    const answer = source.ask("try_again", { ...order(), times: typed.times });
    const { tries } = await answer.finally(() => fill(button, t("lab.ask")));
    if (asked !== decision) return;
    show(tries);
    results.scrollIntoView({ block: "nearest" });
  });
  const fork = action(alert, async () => {
    if (decision) location.hash = `#/game/${(await source.ask("fork", order())).id}/forks`;
  });
  const restore = () => decision && edit((strategy.value = decision.strategy));
  const form = h(
    "form.sheet.stack.top",
    { onsubmit },
    h("div", h("h2", t("tabs.lab")), h("p.hint", t("lab.hint"))),
    turns.element,
    field(t("lab.strategy"), strategy),
    h(
      ".grid.three",
      models.element,
      field(t("traces.temperature"), box("temperature", { placeholder: t("lab.as_before") })),
      field(t("lab.times"), box("times")),
    ),
    alert,
    h(
      ".row",
      button,
      !table.about.recording && h("button", { type: "button", onclick: fork }, t("lab.fork")),
      h("button.quiet", { type: "button", onclick: restore }, t("lab.restore")),
    ),
  );
  const ready = source.follow("forks").then(
    (stream) =>
      stream.all((news) => {
        turns.take(news.turns);
        models.take(news.models);
      }),
    page.fail,
  );
  return {
    element: h(".scroll.pad", { tabindex: 0 }, h(".sides.lab", form, results)),
    update() {},
    open: (step, seat) => ready.then(() => seat && turns.open(step, seat)),
  };
}
