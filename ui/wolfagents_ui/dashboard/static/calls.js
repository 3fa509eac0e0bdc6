// Agent behaviour: every tool call. Rows are added and changed in place, so open ones stay open.

import { fill, h, redraw, searchBox, select } from "./dom.js";
import { kept } from "./memory.js";
import { clock, duration, t } from "./texts.js";
import { kindOf, outcomeOf, outcomeTags, own, pairs, parsed, plain } from "./values.js";

const OUTCOMES = ["accepted", "rejected", "fallback", "noted", "answered", "ignored"];
const tool = (span, part) => span.attributes[`gen_ai.tool.${part}`];

export function calls(table, { trace }) {
  const rows = new Map();
  const wanted = kept(`calls.${table.about.id}`, {
    seat: null,
    tool: null,
    outcome: null,
    search: "",
  });
  const list = h(".calls.scroll", { tabindex: 0 });
  const tools = h("span");
  const count = h("span.count.calls-count", { role: "status" });
  let version = -1;

  function filter() {
    let shown = 0;
    for (const { node, facts } of rows.values()) {
      const fits = ["seat", "tool", "outcome"].every((key) =>
        [null, facts[key]].includes(wanted[key]),
      );
      node.hidden = !fits || !facts.text.includes(wanted.search.trim().toLowerCase());
      shown += !node.hidden;
    }
    const fallbacks = [...rows.values()].filter(({ facts }) => facts.outcome === "fallback").length;
    count.textContent = t("calls.count", { shown, all: rows.size, fallbacks });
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
    if (version === trace.version + table.lines.length) return;
    version = trace.version + table.lines.length;
    const made = [...trace.spans.values()].filter((span) => kindOf(span) === "execute_tool");
    const spans = [...table.about.by_hand, ...made];
    for (const span of spans.sort((a, b) => a.start - b.start)) {
      if (!rows.has(span.id)) {
        rows.set(span.id, callRow(table));
        list.append(rows.get(span.id).node);
      }
      rows
        .get(span.id)
        .show(span, table.phaseAt(own(trace.spans.get(span.parent) ?? span, "step")));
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

  const search = searchBox(t("calls.search"), wanted.search, want("search"));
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
  return { element, update };
}

export const forkNote = ({ about }) => about.fork && h("p.notice", t("forks.earlier", about.fork));

function callRow(table) {
  const summary = h("summary");
  const body = h(".call-body");
  let span = null;
  const row = {
    node: h("details.call", { ontoggle: drawBody }, summary, body),
    show(newer, phase) {
      if (newer === span && phase === row.phase) return;
      [span, row.phase] = [newer, phase];
      const [seat, name, given] = [
        own(span, "seat"),
        tool(span, "name"),
        tool(span, "call.arguments"),
      ];
      const values = parsed(given);
      const result = tool(span, "call.result");
      const text = [phase, seat, name, values ? plain(values) : given, result].join(" ");
      row.facts = { seat, tool: name, outcome: outcomeOf(span), text: text.toLowerCase() };
      row.node.classList.toggle("fallback", row.facts.outcome === "fallback");
      fill(
        summary,
        h("time", clock(span.start)),
        h("span.when", phase),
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
      span.id &&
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
