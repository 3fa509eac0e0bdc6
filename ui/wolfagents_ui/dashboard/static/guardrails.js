// What the guardrails caught: a count for each failure mode, and each draft beside its sequel.

import { h, redraw, tag } from "./dom.js";
import { keeper, REJECTIONS } from "./keeping.js";
import { t } from "./texts.js";
import { pairs, parsed } from "./values.js";

/** A user's own guardrail is counted under its own name. */
export const tileOf = (line) => (line.mode === "custom" ? `custom:${line.cause}` : line.mode);

/** Why a guardrail stepped in, and what followed. */
export function objection(line) {
  const { tool, due } = line.call ?? {};
  const tools = line.wrong_tool && tool && t("guardrails.tools", { tool, due: due.join(", ") });
  return t("story.guard", { cause: line.cause + (tools || ""), outcome: line.outcome });
}

export function guardrails(table, { source }) {
  const tiles = h(".tiles");
  const list = h(".stack");
  const empty = h("p.empty", t("guardrails.none"));
  const entries = new Map(); // by the line's index
  const kinds = new Map();
  let read = 0;
  let only = null;

  function addTile(key, label, fits = (line) => tileOf(line) === key) {
    if (!kinds.has(key)) kinds.set(key, { label, fits, tile: tiles.appendChild(h("a.tile")) });
  }

  function update() {
    for (; read < table.lines.length; read++) {
      const line = table.lines[read];
      if (line.kind !== "guard") continue;
      addTile(tileOf(line), line.cause);
      const node = entry(table, source, line, kinds.get(tileOf(line)).label);
      entries.set(read, { line, node: list.appendChild(node) });
    }
    const all = [...entries.values()];
    for (const [key, { label, fits, tile }] of kinds) {
      const lines = all.filter(({ line }) => fits(line));
      const injected = lines.filter(({ line }) => line.injected).length;
      tile.href = key === only ? table.href("guardrails") : table.href("guardrails", key);
      tile.ariaCurrent = key === only ? "true" : null;
      tile.classList.toggle("zero", !lines.length);
      redraw(tile, [lines.length, injected], () => [
        h("b", lines.length),
        h("span", label),
        injected > 0 && h("small", t("guardrails.injected", { count: injected })),
      ]);
    }
    for (const { line, node } of all) node.hidden = Boolean(only) && !kinds.get(only).fits(line);
    empty.hidden = all.some(({ node }) => !node.hidden);
  }

  function open(key, index) {
    only = kinds.has(key) ? key : null;
    update();
    for (const [at, { node }] of entries) node.classList.toggle("chosen", at === Number(index));
    entries.get(Number(index))?.node.scrollIntoView({ block: "nearest" });
  }

  for (const [mode, label] of Object.entries(table.about.modes)) addTile(mode, label);
  addTile("fallback", t("guardrails.fallbacks"), (line) => line.fallback);
  kinds.get("fallback").tile.classList.add("fallback");
  return { element: h(".scroll.pad.stack", { tabindex: 0 }, tiles, list, empty), update, open };
}

function entry(table, source, line, title) {
  const [move] = Object.values(line.moves);
  const draft = line.draft && parsed(line.draft);
  const { accepted, call } = line;
  const span = call?.span ?? move?.span;
  const fallback = move?.source === "fallback";
  const keepable = table.owner && move && REJECTIONS.includes(line.mode);
  const keep = keepable && keeper(source, { step: line.step - 1, seat: line.seat });
  return h(
    "article.sheet.save",
    h(
      "header.row",
      line.seat && table.chip(line.seat),
      h(`h3.${line.mode}`, title),
      h("span", objection(line)),
      line.injected && tag(t("injected"), "warn"),
      h("span.push.hint", table.phaseAt(line.step - 1)),
      span && h("a.why", { href: table.href("traces", span) }, t("guardrails.call")),
      keep && keep.button(t("keep.title")),
    ),
    keep && keep.status,
    line.detail && h("p.hint.words", line.detail),
    accepted &&
      h(
        ".sides",
        h(
          ".rejected",
          h("h4", t("guardrails.rejected"), " ", call?.tool && h("code", call.tool)),
          line.draft ? pairs(line.draft, accepted.args) : h("p.hint", t("guardrails.no_draft")),
        ),
        h(
          fallback ? ".accepted.fallback" : ".accepted",
          h(
            "h4",
            t(`guardrails.${fallback ? "fallback" : "accepted"}`),
            " ",
            h("code", accepted.tool),
          ),
          pairs(accepted.args, draft),
        ),
      ),
  );
}
