// The waterfall of a game's spans, a phase at a time, beside the one that the address names.

import { forkNote } from "./calls.js";
import { fill, h, searchBox, tag } from "./dom.js";
import { kept } from "./memory.js";
import { spanDetail, titleOf } from "./span.js";
import { duration, t } from "./texts.js";
import { kindOf, own } from "./values.js";

const fellBack = (span) => own(span, "source") === "fallback";
const failed = (span) => Boolean(span.error) || fellBack(span);

export function traces(table, { source, trace }) {
  // The list is one stop for Tab, and the arrow keys move within it.
  const list = h(".waterfall.scroll", { tabindex: 0, "aria-label": t("traces.keys"), onkeydown });
  const detail = h("section.panel.detail.scroll", { tabindex: 0 }, h("p.empty", t("traces.pick")));
  const totals = h("p.hint");
  const none = h("p.empty", { hidden: true }, t("traces.no_match"));
  const wanted = kept(`traces.${table.about.id}`, { search: "", failed: false });
  const nodes = new Map();
  let version = -1;
  let chosen = null;
  let unfinished = false;

  const nodeOf = (span, make) => nodes.get(span.id) ?? nodes.set(span.id, make()).get(span.id);

  function update() {
    if (version === trace.version + table.lines.length) return;
    version = trace.version + table.lines.length;
    const spans = [...trace.spans.values()].sort((a, b) => a.start - b.start);
    const children = Map.groupBy(spans, (span) => span.parent);
    const now = spans.reduce((last, span) => Math.max(last, span.end ?? span.start), 0);
    for (const phase of spans.filter((span) => kindOf(span) === "phase")) {
      const group = nodeOf(phase, () =>
        list.appendChild(h("details.phase", { open: true }, h("summary", { tabindex: -1 }))),
      );
      if (!group.settled) drawPhase(group, phase, children, now);
    }
    fill(totals, summary(spans));
    filter();
    if (unfinished) load(chosen);
  }

  /** A turn's own row stays with any part of it that fits. */
  function filter() {
    const words = wanted.search.trim().toLowerCase();
    for (const group of list.children) {
      const rows = [...group.querySelectorAll(".span")];
      const fits = rows.filter(
        ({ span, said }) => (!wanted.failed || failed(span)) && said.includes(words),
      );
      const shown = new Set(fits.flatMap(({ span }) => [span.id, span.parent]));
      for (const row of rows) row.hidden = !shown.has(row.span.id);
      group.hidden = !fits.length;
    }
    none.hidden = [...list.children].some((group) => !group.hidden) || !list.children.length;
  }

  function want(change) {
    Object.assign(wanted, change);
    filter();
  }

  function onkeydown(event) {
    const stops = [...list.querySelectorAll("summary, [open] > .span")].filter(
      (stop) => !stop.closest("[hidden]"),
    );
    const at = stops.indexOf(event.target === list ? nodes.get(chosen) : event.target);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: stops.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    stops[to]?.focus();
  }

  function drawPhase(group, phase, children, now) {
    const { rows, length } = layOut(children.get(phase.id) ?? [], children, now);
    const step = Math.min(...rows.map(({ span }) => own(span, "step") ?? Infinity));
    const title = step < Infinity ? table.phaseAt(step) : phase.name;
    fill(group.firstChild, h("b", { title: phase.name }, title), h("span.count", duration(length)));
    let before = group.firstChild;
    for (const { span, from, to, depth } of rows) {
      const row = nodeOf(span, () =>
        h(`a.span.depth-${depth}.${kindOf(span)}`, {
          href: table.href("traces", span.id),
          tabindex: -1,
        }),
      );
      if (row.span !== span) drawRow(row, span);
      row.style.cssText = `--from: ${from / (length || 1)}; --to: ${to / (length || 1)}`;
      if (before.nextSibling !== row) before.after(row);
      before = row;
    }
    group.settled =
      phase.end && rows.every(({ span }) => span.end) && table.lines.at(-1).step > step;
  }

  function drawRow(row, span) {
    const turn = kindOf(span) === "invoke_agent";
    row.span = span;
    row.classList.toggle("failed", Boolean(span.error));
    row.classList.toggle("fallback", fellBack(span));
    fill(
      row,
      h(
        "span.name",
        turn && [table.chip(own(span, "seat")), " "],
        titleOf(table, span),
        span.error && h("b", ` ✕ ${table.label("causes", span.error)}`),
        fellBack(span) && [" ", tag(t("sources.fallback"), "warn")],
      ),
      h("span.track", h("span")),
      h("span.count", span.end ? duration(span.end - span.start) : "…"),
    );
    const said = [row.firstChild.textContent, span.name, ...Object.values(span.attributes)];
    row.said = said.join(" ").toLowerCase();
  }

  async function load(id) {
    unfinished = false;
    const answer = await source.ask("span", { span: id }).catch((error) => ({ error }));
    if (id !== chosen) return;
    unfinished = answer.spans?.some((span) => !span.end);
    spanDetail(detail, table, answer, id);
  }

  async function open(id) {
    if (!id) return;
    nodes.get(chosen)?.removeAttribute("aria-current");
    chosen = id;
    const row = nodes.get(id);
    if (row?.closest("[hidden]")) {
      [search.value, onlyFailed.checked] = ["", false];
      want({ search: "", failed: false });
    }
    if (row) {
      row.ariaCurrent = "true";
      row.closest("details").open = true;
      if (!row.matches(":focus")) list.scrollTop = row.offsetTop - list.clientHeight / 3;
    }
    await load(id);
    const part = detail.querySelector(".chosen");
    detail.scrollTop = part ? part.offsetTop - 8 : 0;
    if (matchMedia("(max-width: 900px)").matches) (part ?? detail).scrollIntoView();
    if (!row?.matches(":focus")) detail.focus({ preventScroll: true });
  }

  const search = searchBox(t("traces.search"), wanted.search, (search) => want({ search }));
  const onlyFailed = h("input", {
    type: "checkbox",
    checked: wanted.failed,
    onchange: () => want({ failed: onlyFailed.checked }),
  });
  const element = h(
    ".traces.pad",
    h(
      "section.panel",
      h("header", h("div", h("h2", t("traces.title")), totals)),
      h("header.filters", search, h("label.check", onlyFailed, t("traces.only_failed"))),
      forkNote(table),
      none,
      list,
    ),
    detail,
  );
  return { element, update, open };
}

/** A phase's rows, timed from its start with the idle stretches between turns taken out. */
function layOut(turns, children, now) {
  const rows = [];
  let shift = 0;
  let length = 0;
  for (const turn of turns) {
    shift = Math.max(shift, turn.start - length);
    for (const span of [turn, ...(children.get(turn.id) ?? [])]) {
      const [from, to] = [span.start - shift, (span.end ?? now) - shift];
      rows.push({ span, from, to, depth: span === turn ? 0 : 1 });
      length = Math.max(length, to);
    }
  }
  return { rows, length };
}

function summary(spans) {
  const chats = spans.filter((span) => kindOf(span) === "chat");
  const sum = (name) =>
    chats.reduce((total, span) => total + (span.attributes[`gen_ai.usage.${name}`] ?? 0), 0);
  const tokens = sum("input_tokens") + sum("output_tokens");
  const fallbacks = spans.filter(
    (span) => kindOf(span) === "invoke_agent" && fellBack(span),
  ).length;
  return [
    t("traces.totals", { spans: spans.length, calls: chats.length, fallbacks }),
    tokens > 0 && t("traces.total_tokens", { tokens: tokens.toLocaleString() }),
    t("traces.idle"),
  ]
    .filter(Boolean)
    .join(" · ");
}
