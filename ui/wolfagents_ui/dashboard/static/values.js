// Shows what a model wrote or was sent, whether or not it is well formed.

import { h, tag } from "./dom.js";
import { named, t } from "./texts.js";

/** The object that a text holds as JSON, if it does. */
export function parsed(text) {
  try {
    const value = JSON.parse(text);
    return value?.constructor === Object ? value : null;
  } catch {
    return null;
  }
}

export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** Arguments as a list of names and values. Those that differ from `other`'s are marked. */
export function pairs(given, other) {
  const values = typeof given === "string" ? parsed(given) : given;
  if (!values) return h("pre", given);
  const differs = (name) => other && plain(other[name] ?? null) !== plain(values[name]);
  return h(
    "dl.pairs",
    Object.entries(values).map(([name, value]) => [
      h("dt", name),
      h("dd", h(differs(name) ? "mark" : "span", plain(value))),
    ]),
  );
}

export const own = (span, name) => span.attributes[`wolfagents.${name}`];

export const kindOf = (span) => span.name.split(" ")[0];

/** How a tool call ended. A fallback is accepted too, but is worth telling apart. */
export const outcomeOf = (span) =>
  own(span, "source") === "fallback" ? "fallback" : (own(span, "outcome") ?? "open");

const TONES = { accepted: "good", rejected: "bad", fallback: "warn" };

export const outcomeTags = (span) => [
  own(span, "injected") && tag(t("injected"), "warn"),
  ["human", "forced", "edited"].includes(own(span, "source")) &&
    tag(t(`sources.${own(span, "source")}`)),
  tag(named("outcomes", outcomeOf(span)), TONES[outcomeOf(span)]),
];
