// Builds elements. A string always becomes a text node, so no one's words can turn into markup.

/** h("a.button.primary", {href, onclick}, ...children). Null and false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

const present = (value) => value !== null && value !== undefined && value !== false;
const drawn = new WeakMap();

/** Fills an element only when `state` has changed, so that focus and selection last. */
export function redraw(element, state, draw) {
  const key = JSON.stringify(state);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  const controls = () => [...element.querySelectorAll("a, button")];
  const name = (control) => control.href ?? control.ariaLabel ?? control.textContent;
  const focused = controls().find((control) => control.matches(":focus"));
  fill(element, draw());
  const same = focused && controls().find((control) => name(control) === name(focused));
  same?.focus({ preventScroll: true });
}

/** A drop-down of [value, label] pairs, whose values may be of any type. */
export function select(pairs, chosen, onpick, attributes = {}) {
  const options = pairs.map(([value, label]) =>
    h("option", { value: String(value ?? ""), selected: value === chosen }, label),
  );
  const onchange = (event) => onpick(pairs[event.target.selectedIndex][0]);
  return h("select", { ...attributes, onchange }, options);
}

let groups = 0;

/** Radio buttons that look like a row of keys. */
export function keys(legend, pairs, chosen, onpick) {
  const name = `keys-${++groups}`;
  return h(
    "fieldset.keys",
    h("legend", legend),
    pairs.map(([value, label]) =>
      h(
        "label",
        h("input", {
          type: "radio",
          name,
          required: true,
          checked: value === chosen,
          onchange: () => onpick(value),
        }),
        h("span", label),
      ),
    ),
  );
}

export const field = (label, control, hint) =>
  h("label.field", h("span", label), control, hint && h("small", hint));

export const searchBox = (label, value, onsearch) =>
  h("input", {
    type: "search",
    value,
    placeholder: label,
    "aria-label": label,
    oninput: (event) => onsearch(event.target.value),
  });

export const onThisMachine = () => ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);

export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);

export const icon = (emoji) => h("span.icon", { "aria-hidden": "true" }, emoji);

/**
 * A list that keeps its newest entry in sight, unless the reader has scrolled up. It takes that up
 * again whenever `follow` is given another number of `jumps`.
 */
export function scroller(selector, label, following = true) {
  const element = h(`${selector}.scroll`, { tabindex: 0, role: "log", "aria-label": label });
  let top = 0;
  let seen = null;
  const follow = (jumps = seen) => {
    following ||= seen !== null && jumps !== seen;
    seen = jumps;
    if (following) element.scrollTop = element.scrollHeight;
    top = following ? element.scrollTop : top;
  };
  element.addEventListener("scroll", () => {
    const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 40;
    following = atEnd || (following && element.scrollTop >= top);
    top = element.scrollTop;
  });
  new ResizeObserver(() => follow()).observe(element);
  return { element, follow };
}

/** Runs what a button or form does, and shows a refusal in `alert`. Repeats wait their turn. */
export function action(alert, run) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    fill(alert);
    try {
      await run(event);
    } catch (error) {
      report(alert, error);
    } finally {
      busy = false;
    }
  };
}

export const alertLine = () => h("p.alert", { role: "alert" });

/** Shows an error, or none. One about an outage goes when the outage does. */
export function report(alert, error) {
  const said = error && h("span", error.message);
  fill(alert, said);
  error?.over?.then(() => said.remove());
}
