// An ask as a form, for any game: only the legal choices.

import { field, fill, h, keys, select } from "./dom.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";

/**
 * `move()` gives the tool and arguments that are filled in. They are kept under the name `owner`
 * for as long as the `turn` is the same. `beside(box)` gives what goes with a text box.
 */
export function moveForm({ choices, limit }, { owner, turn, beside }) {
  const fields = h(".stack");
  const filled = kept(`move.${owner}`, {});
  if (filled.turn !== turn) Object.assign(filled, { turn, choice: null, args: {} });

  function choose(index) {
    const { fields: own } = choices[index];
    const fits = ([name, value]) =>
      own.some((f) => f.name === name && (f.values?.some(([legal]) => legal === value) ?? true));
    filled.choice = index;
    filled.args = Object.fromEntries(Object.entries(filled.args).filter(fits));
    const [optional, needed] = [true, false].map((kind) => own.filter((f) => f.optional === kind));
    fill(
      fields,
      needed.map(control),
      optional.length > 0 && h(".row.extras", optional.map(control)),
    );
  }

  function control({ name, label, values, optional }) {
    const set = (value) => (filled.args = { ...filled.args, [name]: value });
    const given = filled.args[name];
    if (optional) return field(label, select([[null, t("seat.no_extra")], ...values], given, set));
    if (values) return keys(label, values, given, set);
    const count = h("span");
    const attributes = { name, rows: 2, maxlength: limit, "aria-label": label, oninput, onkeydown };
    const words = h("textarea", attributes, given);
    function oninput() {
      set(words.value);
      if (limit) count.textContent = t("seat.length", { used: words.value.length, limit });
    }
    function onkeydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) words.form.requestSubmit();
    }
    oninput();
    return h(".worded", field(label, words, count), beside?.(words));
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
    move() {
      const { tool, fixed } = choices[filled.choice];
      return { tool, args: { ...filled.args, ...fixed } };
    },
  };
}
