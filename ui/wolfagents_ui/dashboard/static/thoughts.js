// The chain of thought: each decision's full reasoning, and a provider's own.

import { confidence, unsure } from "./cards.js";
import { h, icon, scroller, select } from "./dom.js";
import { kept } from "./memory.js";
import { planBody, plansOf } from "./plans.js";
import { marks } from "./story.js";
import { heading, lineList } from "./table.js";
import { named, t } from "./texts.js";

export function thoughts(table) {
  const { element, follow } = scroller("div.thoughts", t("thoughts.title"));
  element.lang = table.about.lang;
  element.ariaLive = "off"; // the story is read out; this would talk over it
  const only = kept(`thoughts.${table.about.id}.${table.view}`, { seat: null });
  const draw = lineList(
    table,
    element,
    (line, cards, index) => KINDS[line.kind]?.(table, line, cards, index),
    (line) => !only.seat || line.kind === "phase" || line.seat === only.seat,
  );

  function update() {
    draw();
    follow(`${table.jumps} ${only.seat}`);
  }

  function pick(seat) {
    only.seat = seat;
    update();
  }

  const seats = [[null, t("everyone")], ...table.about.seats.map((seat) => [seat, seat])];
  const filter = select(seats, only.seat, pick, { "aria-label": t("thoughts.filter") });
  return {
    element: h(
      "aside.panel",
      h("header", h("h2", t("thoughts.title")), table.god && filter),
      element,
    ),
    update,
    show(seat) {
      pick((filter.value = seat));
      element.scrollIntoView({ block: "nearest" });
    },
  };
}

const KINDS = { phase: (_, line) => h("h3.divider", heading(line.text)), plan, thought };

function plan(table, line, _, index) {
  const before = plansOf(table.lines.slice(0, index), line.seat).at(-1);
  return h(
    "article.planned",
    { style: table.hue(line.seat) },
    h("header", table.chip(line.seat), h("b", t(before ? "plans.revised" : "plans.first"))),
    planBody(line, before),
  );
}

function thought(table, line, cards) {
  const { role, name } = cards[line.seat];
  // A fork or a resume may have given the seat to another model since.
  const model = line.moves?.[line.seat]?.model;
  const earlier = model && model !== table.about.players[line.seat].model;
  return h(
    `article.thought.${unsure(line) ? "unsure" : "sure"}`,
    { style: table.hue(line.seat) },
    h(
      "header",
      table.chip(line.seat),
      role && icon(role.icon),
      name && h("span", name),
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
        earlier && h("span.hint", named("short", model)),
        table.owner &&
          h("a.why", { href: table.href("lab", line.step - 1, line.seat) }, t("tabs.lab")),
        table.owner &&
          h("a.why", { href: table.href("forks", line.step - 1, line.seat) }, t("forks.here")),
      ),
  );
}
