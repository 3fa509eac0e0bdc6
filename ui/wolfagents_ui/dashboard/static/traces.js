// The waterfall of a game's spans, a phase at a time, beside the one that the address names.

import { forkNote } from "./calls.js";
import { fill, h } from "./dom.js";
import { spanDetail } from "./span.js";
import { duration, t } from "./texts.js";
import { kindOf, own } from "./values.js";

export function traces(table, { source, trace }) {
  const list = h(".waterfall.scroll", { tabindex: 0 });
  const detail = h("section.panel.detail.scroll", { tabindex: 0 }, h("p.empty", t("traces.pick")));
  const totals = h("p.hint");
  const nodes = new Map();
  let version = -1;
  let chosen = null;
  let unfinished = false;

  const nodeOf = (span, make) => nodes.get(span.id) ?? nodes.set(span.id, make()).get(span.id);

  function update() {
    if (version === trace.version) return;
    version = trace.version;
    const spans = [...trace.spans.values()].sort((a, b) => a.start - b.start);
    const children = Map.groupBy(spans, (span) => span.parent);
    const now = spans.reduce((last, span) => Math.max(last, span.end ?? span.start), 0);
    for (const phase of spans.filter((span) => kindOf(span) === "phase")) {
      const group = nodeOf(phase, () =>
        list.appendChild(h("details.phase", { open: true }, h("summary"))),
      );
      if (!group.settled) drawPhase(group, phase, children, now);
    }
    fill(totals, summary(spans));
    if (unfinished) load(chosen);
  }

  function drawPhase(group, phase, children, now) {
    const { rows, length } = layOut(children.get(phase.id) ?? [], children, now);
    fill(group.firstChild, h("b", phase.name), h("span.count", duration(length)));
    let before = group.firstChild;
    for (const { span, from, to, depth } of rows) {
      const row = nodeOf(span, () =>
        h(`a.span.depth-${depth}.${kindOf(span)}`, { href: table.href("traces", span.id) }),
      );
      if (row.span !== span) drawRow(row, span);
      row.style.cssText = `--from: ${from / (length || 1)}; --to: ${to / (length || 1)}`;
      if (before.nextSibling !== row) before.after(row);
      before = row;
    }
    group.settled = phase.end && rows.every(({ span }) => span.end);
  }

  function drawRow(row, span) {
    const turn = kindOf(span) === "invoke_agent";
    row.span = span;
    row.classList.toggle("failed", Boolean(span.error));
    fill(
      row,
      h(
        "span.name",
        turn ? [table.chip(own(span, "seat")), " ", own(span, "ask")] : span.name,
        span.error && h("b", ` ✕ ${span.error}`),
      ),
      h("span.track", h("span")),
      h("span.count", span.end ? duration(span.end - span.start) : "…"),
    );
  }

  async function load(id) {
    unfinished = false;
    const answer = await source.span(id).catch((error) => ({ error }));
    if (id !== chosen) return;
    unfinished = answer.spans?.some((span) => !span.end);
    spanDetail(detail, table, answer, id);
  }

  async function open(id) {
    if (!id) return;
    nodes.get(chosen)?.removeAttribute("aria-current");
    chosen = id;
    const row = nodes.get(id);
    if (row) {
      row.ariaCurrent = "true";
      row.closest("details").open = true;
      if (!row.matches(":focus")) list.scrollTop = row.offsetTop - list.clientHeight / 3;
    }
    await load(id);
    const part = detail.querySelector(".chosen");
    detail.scrollTop = part ? part.offsetTop - 8 : 0;
    if (matchMedia("(max-width: 900px)").matches) (part ?? detail).scrollIntoView();
  }

  const element = h(
    ".traces.pad",
    h(
      "section.panel",
      h("header", h("div", h("h2", t("traces.title")), totals)),
      forkNote(table),
      list,
    ),
    detail,
  );
  return { element, update, open, readsSpans: true };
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
  return [
    t("traces.totals", { spans: spans.length, calls: chats.length }),
    tokens > 0 && t("traces.total_tokens", { tokens: tokens.toLocaleString() }),
    t("traces.idle"),
  ]
    .filter(Boolean)
    .join(" · ");
}
