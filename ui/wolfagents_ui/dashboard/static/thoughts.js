// The chain of thought: each decision's full reasoning, and a provider's own.

import { confidence, unsure } from "./cards.js";
import { h, icon, scroller, select } from "./dom.js";
import { heading } from "./sky.js";
import { marks } from "./story.js";
import { lineList } from "./table.js";
import { t } from "./texts.js";

export function thoughts(table) {
  const { element, follow } = scroller("div.thoughts", t("thoughts.title"));
  element.lang = table.about.lang;
  element.ariaLive = "off"; // the story is read out; this would talk over it
  let only = null;
  const draw = lineList(
    table,
    element,
    (line, cards) => thought(table, line, cards),
    (line) => !only || line.kind === "phase" || line.seat === only,
  );

  function update() {
    draw();
    follow();
  }

  const seats = [[null, t("everyone")], ...table.about.seats.map((seat) => [seat, seat])];
  const filter = select(
    seats,
    only,
    (seat) => {
      only = seat;
      update();
    },
    {
      "aria-label": t("thoughts.filter"),
    },
  );
  return {
    element: h(
      "aside.panel",
      h("header", h("h2", t("thoughts.title")), table.god && filter),
      element,
    ),
    update,
  };
}

function thought(table, line, cards) {
  if (line.kind === "phase") return h("h3.divider", heading(line.text));
  if (line.kind !== "thought") return null;
  const { role } = cards[line.seat];
  return h(
    `article.thought.${unsure(line) ? "unsure" : "sure"}`,
    { style: table.hue(line.seat) },
    h(
      "header",
      table.chip(line.seat),
      role && icon(role.icon),
      h("b", line.tool),
      confidence(line),
    ),
    h("p.words", line.reasoning),
    line.thinking &&
      h("details", h("summary", t("thoughts.provider")), h("p.words", line.thinking)),
    table.god &&
      h(
        "footer.row",
        marks(table, line),
        "controls" in table.state &&
          h("a.why", { href: table.href("forks", line.step - 1, line.seat) }, t("forks.here")),
      ),
  );
}
