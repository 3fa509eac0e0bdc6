// An ask as a form, for any game: only the legal choices.

import { field, fill, h, keys, select } from "./dom.js";
import { t } from "./texts.js";

/** `move()` gives the tool and arguments that are filled in. */
export function moveForm({ choices, limit }) {
  const fields = h(".stack");
  let choice = null;
  let args = {};

  function choose(picked) {
    choice = picked;
    args = { ...choice.fixed };
    const [optional, needed] = [true, false].map((kind) =>
      choice.fields.filter((f) => f.optional === kind),
    );
    fill(
      fields,
      needed.map(control),
      optional.length > 0 && h(".row.extras", optional.map(control)),
    );
  }

  function control({ name, label, values, optional }) {
    const set = (value) => (args[name] = value);
    if (optional) return field(label, select([[null, t("seat.no_extra")], ...values], null, set));
    if (values) return keys(label, values, undefined, set);
    const count = h("span");
    const words = h("textarea", {
      rows: 2,
      maxlength: limit,
      "aria-label": label,
      oninput,
      onkeydown,
    });
    function oninput() {
      set(words.value);
      if (limit) count.textContent = t("seat.length", { used: words.value.length, limit });
    }
    function onkeydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) words.form.requestSubmit();
    }
    oninput();
    return field(label, words, count);
  }

  // Of several silent moves none is picked beforehand, so that no power is spent by accident.
  const [first] = choices;
  if (choices.length === 1 || first.fields.some((f) => !f.values)) choose(first);
  const menu =
    choices.length > 1 &&
    keys(
      t("seat.choose"),
      choices.map((option) => [option, option.label]),
      choice,
      choose,
    );
  return {
    element: h(".stack", menu, fields),
    label: choices.length === 1 ? first.label : t("seat.confirm"),
    move: () => ({ tool: choice.tool, args }),
  };
}
