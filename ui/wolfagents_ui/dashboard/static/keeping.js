// Keeps a decision as a case for the evals, in one action.

import { action, alertLine, field, fill, h } from "./dom.js";
import { t } from "./texts.js";
import { picked } from "./tries.js";

export const REJECTIONS = ["leak", "illegal", "off_topic", "custom"];

/** `button(label, expectation)` makes a button. `status` is an element that says what came of one. */
export function keeper(source, { step, seat }) {
  const [alert, done] = [alertLine(), h("div", { role: "status" })];
  const button = (label, expectation = () => ({})) => {
    const onclick = action(alert, async () => {
      fill(done);
      const made = await source.ask("keep", { step, seat, ...expectation() });
      const link = h("a", { href: "#/evals/decisions" }, t("keep.run"));
      fill(done, h("p.notice", t("keep.done", made), " ", link)).scrollIntoView({
        block: "nearest",
      });
    });
    return h("button", { type: "button", onclick }, label);
  };
  return { button, status: [alert, done] };
}

/** For the lab: `buttons(row)` go with each move, and `element` under them all. */
export function keeping(source, decision) {
  const { original, words } = decision;
  const { button, status } = keeper(source, decision);
  const [name] = Object.values(words).flat();
  const phrase = h("input", { maxlength: 200 });
  const holding = () => phrase.value.trim() && { [name]: phrase.value.trim() };

  function buttons(row) {
    const move = picked(decision, row);
    if (!original || !Object.keys(move).length) return null;
    return ["expect", "avoid"].map((kind) => button(t(`keep.${kind}`), () => ({ [kind]: move })));
  }

  function byWords(kind) {
    if (!holding()) throw new Error(t("keep.no_words"));
    return { [kind]: holding() };
  }

  const stopped = original?.guardrail_events.some(({ mode }) => REJECTIONS.includes(mode));
  const element =
    original &&
    h(
      ".stack.tight",
      h("h3", t("keep.title")),
      h("p.hint", t("keep.hint")),
      name && field(t("keep.words"), phrase),
      h(
        ".row",
        name &&
          ["expect", "avoid"].map((kind) => button(t(`keep.${kind}_words`), () => byWords(kind))),
        stopped && button(t("keep.never")),
      ),
      status,
    );
  return { buttons, element };
}
