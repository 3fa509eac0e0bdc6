// A game's own options, from their schema. Only what the visitor changes is sent.

import { field, h, select } from "./dom.js";
import { t } from "./texts.js";

const CUSTOM = Symbol("custom");

/** `show(values)` displays what the options come to, a preset's doing included. */
export function optionField(option, maxText, set) {
  const { name, label, kind, values } = option;
  const text = (attributes, read) => {
    const input = h("input", {
      name,
      maxlength: maxText,
      ...attributes,
      onchange: () => set(input.value.trim() ? read(input.value) : undefined),
    });
    return input;
  };
  const showing = (element, show) => ({
    element,
    show: (all) => name in all && all[name] !== null && show(all[name]),
  });

  if (kind === "boolean") {
    const box = h("input", { name, type: "checkbox", onchange: () => set(box.checked) });
    return showing(h("label.check", box, label), (value) => (box.checked = value));
  }
  if (kind === "enum") {
    const menu = select(values, null, set, { name });
    return showing(field(label, menu), (value) => (menu.value = value));
  }
  if (kind === "examples") {
    const own = text(
      { hidden: true, "aria-label": t("launch.custom"), placeholder: t("launch.custom_hint") },
      String,
    );
    const menu = select(
      [...values, [CUSTOM, t("launch.custom")]],
      null,
      (value) => {
        own.hidden = value !== CUSTOM;
        if (own.hidden) set(value);
        else own.focus();
      },
      { name },
    );
    return showing(h(".stack.tight", field(label, menu), own), (value) => {
      if (!own.hidden) return;
      const known = values.findIndex(([example]) => example === value);
      menu.selectedIndex = known < 0 ? values.length : known;
      if (known < 0) Object.assign(own, { hidden: false, value });
    });
  }
  if (kind === "integer" || kind === "number") {
    const input = text(
      { type: "number", min: option.min, max: option.max, step: kind === "number" && "any" },
      Number,
    );
    return showing(field(label, input), (value) => (input.value = value));
  }
  const list = kind === "array";
  const input = text(
    { autocomplete: "off" },
    list ? (typed) => typed.split(/[,，、]/).map((item) => item.trim()) : String,
  );
  return showing(field(label, input, list && t("launch.list_hint")), () => {});
}
