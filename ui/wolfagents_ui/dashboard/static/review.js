// Why it was won: votes, lies and beliefs against the truth. Each line leads to its decision.

import { fill, h } from "./dom.js";
import { t } from "./texts.js";

export function review(table, { source, page }) {
  const element = h(".scroll.pad.stack", { tabindex: 0 }, h("p.empty", t("review.later")));
  let asked = false;

  const line = ({ text, step, seat, span }) =>
    h(
      "li",
      h("span", text, " "),
      span && [h("a.why", { href: table.href("traces", span) }, t("prompt")), " "],
      table.owner && h("a.why", { href: table.href("lab", step, seat) }, t("tabs.lab")),
    );

  async function update() {
    if (asked || table.state.status !== "finished") return;
    asked = true;
    const { sections = [] } = (await source.ask("review").catch(page.fail)) ?? {};
    fill(
      element,
      h("section.sheet", h("h2", table.lines.at(-1).text), h("p.hint", t("review.hint"))),
      sections.map(({ title, lines }) =>
        h("section.sheet.review", h("h2", title), h("ul", lines.map(line))),
      ),
    );
  }
  return { element, update };
}
