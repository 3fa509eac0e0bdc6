// An ask as a form, for any game: only the legal choices.

import { field, fill, h, keys, select } from "./dom.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";

/**
 * `move()` gives the tool and arguments that are filled in. They are kept under the name `owner`
 * for as long as the `turn` is the same. `beside(box)` gives what goes with a text box.
 */
export function moveForm({ choices, limit }, { owner, turn, beside }) {
  const [fields, extras] = [h(".stack"), h(".row.extras")];
  const filled = kept(`move.${owner}`, {});
  if (filled.turn !== turn) Object.assign(filled, { turn, choice: null, args: {}, touched: [] });
  const own = (optional) => choices[filled.choice].fields.filter((f) => f.optional === optional);
  const set = (name, value) => (filled.args = { ...filled.args, [name]: value });

  function choose(index) {
    const fits = ([name, value]) =>
      choices[index].fields.some(
        (f) => f.name === name && (f.values?.some(([legal]) => legal === value) ?? true),
      );
    filled.choice = index;
    filled.args = Object.fromEntries(Object.entries(filled.args).filter(fits));
    fill(fields, own(false).map(control), own(true).length > 0 && extras);
    drawExtras();
  }

  function control({ name, label, values }) {
    const given = filled.args[name];
    if (values) return keys(label, values, given, (value) => set(name, value));
    const count = h("span");
    const attributes = { name, rows: 2, maxlength: limit, "aria-label": label, oninput, onkeydown };
    const words = h("textarea", attributes, given);
    function oninput() {
      set(name, words.value);
      if (limit) count.textContent = t("seat.length", { used: words.value.length, limit });
    }
    function onkeydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) words.form.requestSubmit();
    }
    oninput();
    return h(".worded", field(label, words, count), beside?.(words));
  }

  function drawExtras() {
    const focused = extras.querySelector(":focus")?.name;
    const worthShowing = ({ name, after }) => !after || filled.args[after] || filled.args[name];
    fill(extras, own(true).filter(worthShowing).map(extra));
    if (focused) extras.querySelector(`[name="${focused}"]`)?.focus();
  }

  function extra({ name, label, values }) {
    function pick(value) {
      set(name, value);
      filled.touched = [...filled.touched, name];
      drawExtras();
    }
    const offered = [[null, t("seat.no_extra")], ...values];
    return field(label, select(offered, filled.args[name], pick, { name }));
  }

  /** Fills the optional fields that the person hasn't set. Says whether that changed any. */
  function suggest(values) {
    const differs = ([name, value]) =>
      !filled.touched.includes(name) && value !== (filled.args[name] ?? null);
    const changes = Object.entries(values).filter(differs);
    for (const change of changes) set(...change);
    if (changes.length) drawExtras();
    return changes.length > 0;
  }

  // Of several silent moves none is picked beforehand, so that no power is spent by accident.
  const [first] = choices;
  if (choices[filled.choice]) choose(filled.choice);
  else if (choices.length === 1 || first.fields.some((f) => !f.values)) choose(0);
  const offered = choices.map(({ label }, index) => [index, label]);
  const menu = choices.length > 1 && keys(t("seat.choose"), offered, filled.choice, choose);
  return {
    element: h(".stack", menu, fields),
    label: choices.length === 1 ? first.label : t("seat.confirm"),
    suggest,
    move() {
      const { tool, fixed } = choices[filled.choice];
      return { tool, args: { ...filled.args, ...fixed } };
    },
  };
}
