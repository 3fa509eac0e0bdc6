// A game's own options, from their schema. Only what the visitor changes is sent.

import { field, h, select } from "./dom.js";
import { t } from "./texts.js";

const CUSTOM = Symbol("custom");

/**
 * `given` is what the visitor gave before. `set` hears each change, and `settled` when one is
 * complete. `show(values)` displays what the options come to, a preset's doing included.
 */
export function optionField({ name, label, kind, values }, maxText, { given, set, settled }) {
  const pick = (value) => {
    set(value);
    settled();
  };
  const text = (attributes, read = String) => {
    const input = h("input", {
      name,
      maxlength: maxText,
      autocomplete: "off",
      value: given,
      ...attributes,
      oninput: () => set(input.value.trim() ? read(input.value) : undefined),
      onchange: settled,
    });
    return input;
  };
  const showing = (element, show) => ({
    element,
    show: (all) => name in all && all[name] !== null && show(all[name]),
  });

  if (kind === "boolean") {
    const onchange = () => pick(box.checked);
    const box = h("input", { name, type: "checkbox", checked: given, onchange });
    return showing(h("label.check", box, label), (value) => (box.checked = value));
  }
  if (kind === "enum") {
    const menu = select(values, given, pick, { name });
    return showing(field(label, menu), (value) => (menu.value = value));
  }
  if (kind === "examples") {
    const hint = { "aria-label": t("launch.custom"), placeholder: t("launch.custom_hint") };
    const own = text({ ...hint, value: null, class: "long", hidden: true });
    const menu = select([...values, [CUSTOM, t("launch.custom")]], null, choose, { name });
    function choose(value) {
      own.hidden = value !== CUSTOM;
      own.required = !own.hidden;
      if (own.hidden) return pick(value);
      own.focus();
      if (own.value.trim()) pick(own.value);
    }
    function show(value) {
      if (!own.hidden) return;
      const known = values.findIndex(([example]) => example === value);
      menu.selectedIndex = known < 0 ? values.length : known;
      if (known < 0) Object.assign(own, { hidden: false, required: true, value });
    }
    if (given) show(given);
    return showing(h(".contents", field(label, menu), own), show);
  }
  if (kind === "integer" || kind === "number") {
    // Not type="number", whose complaints a browser words in its own language, or not at all.
    const input = text({ inputmode: "decimal" });
    return showing(
      field(label, input),
      (value) => input.matches(":focus") || (input.value = value),
    );
  }
  const list = kind === "array";
  const input = text(
    {},
    list ? (typed) => typed.split(/[,，、]/).map((item) => item.trim()) : String,
  );
  return showing(h(".long", field(label, input, list && t("launch.list_hint"))), () => {});
}
