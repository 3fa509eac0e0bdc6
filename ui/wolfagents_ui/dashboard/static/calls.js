// Agent behaviour: every tool call. Rows are added and changed in place, so open ones stay open.

import { fill, h, redraw, select } from "./dom.js";
import { clock, duration, t } from "./texts.js";
import { kindOf, outcomeOf, outcomeTags, own, pairs, parsed, plain } from "./values.js";

const OUTCOMES = ["accepted", "rejected", "fallback", "noted", "ignored"];
const tool = (span, part) => span.attributes[`gen_ai.tool.${part}`];

export function calls(table, { trace }) {
  const rows = new Map();
  const wanted = { seat: null, tool: null, outcome: null, search: "" };
  const list = h(".calls.scroll", { tabindex: 0 });
  const tools = h("span");
  const count = h("span.count", { role: "status" });
  let version = -1;

  function filter() {
    let shown = 0;
    for (const { node, facts } of rows.values()) {
      const fits = ["seat", "tool", "outcome"].every((key) =>
        [null, facts[key]].includes(wanted[key]),
      );
      node.hidden = !fits || !facts.text.includes(wanted.search);
      shown += !node.hidden;
    }
    count.textContent = t("calls.count", { shown, all: rows.size });
  }

  const want = (key) => (value) => {
    wanted[key] = value;
    filter();
  };
  const picker = (key, options) =>
    select([[null, t(`calls.any_${key}`)], ...options], wanted[key], want(key), {
      "aria-label": t(`calls.${key}`),
    });

  function update() {
    if (version === trace.version) return;
    version = trace.version;
    const spans = [...trace.spans.values()].filter((span) => kindOf(span) === "execute_tool");
    for (const span of spans.sort((a, b) => a.start - b.start)) {
      if (!rows.has(span.id)) {
        rows.set(span.id, callRow(table));
        list.append(rows.get(span.id).node);
      }
      rows.get(span.id).show(span);
    }
    const names = [...new Set(spans.map((span) => tool(span, "name")))].sort();
    redraw(tools, names, () =>
      picker(
        "tool",
        names.map((name) => [name, name.slice(0, 40)]),
      ),
    );
    filter();
  }

  const search = h("input", {
    type: "search",
    placeholder: t("calls.search"),
    "aria-label": t("calls.search"),
    oninput: () => want("search")(search.value.trim().toLowerCase()),
  });
  const element = h(
    ".pad.fills",
    h(
      "section.panel",
      h(
        "header.filters",
        picker(
          "seat",
          table.about.seats.map((seat) => [seat, seat]),
        ),
        tools,
        picker(
          "outcome",
          OUTCOMES.map((name) => [name, t(`outcomes.${name}`)]),
        ),
        search,
        count,
      ),
      forkNote(table),
      list,
    ),
  );
  return { element, update, readsSpans: true };
}

export const forkNote = ({ about }) => about.fork && h("p.notice", t("forks.earlier", about.fork));

function callRow(table) {
  const summary = h("summary");
  const body = h(".call-body");
  let span = null;
  const row = {
    node: h("details.call", { ontoggle: drawBody }, summary, body),
    show(newer) {
      if (newer === span) return;
      span = newer;
      const [seat, name, given] = [
        own(span, "seat"),
        tool(span, "name"),
        tool(span, "call.arguments"),
      ];
      const values = parsed(given);
      const text = [seat, name, values ? plain(values) : given, tool(span, "call.result")].join(
        " ",
      );
      row.facts = { seat, tool: name, outcome: outcomeOf(span), text: text.toLowerCase() };
      fill(
        summary,
        h("time", clock(span.start)),
        table.chip(seat),
        icon(table, seat),
        h("code", name),
        h("span.gist", values ? gist(values) : given),
        outcomeTags(span),
        h("span.count", span.end ? duration(span.end - span.start) : "…"),
      );
      drawBody();
    },
  };

  function drawBody() {
    if (!row.node.open) return;
    redraw(body, span, () => [
      h("div", h("h4", t("calls.parameters")), pairs(tool(span, "call.arguments"))),
      h(
        "div",
        h("h4", t("calls.result")),
        h("p.words", tool(span, "call.result") ?? "…"),
        h("a.why", { href: table.href("traces", span.id) }, t("calls.open")),
      ),
    ]);
  }
  return row;
}

const icon = ({ about }, seat) =>
  h("span", { title: about.players[seat].role.name }, about.players[seat].role.icon);

const gist = (values) =>
  Object.entries(values)
    .filter(([name, value]) => value !== null && !["reasoning", "confidence"].includes(name))
    .map(([name, value]) => `${name}: ${plain(value).slice(0, 200)}`)
    .join(" · ");
