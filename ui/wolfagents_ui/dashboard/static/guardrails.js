// What the guardrails caught: a count for each failure mode, and each draft beside its sequel.

import { h, redraw, tag } from "./dom.js";
import { heading } from "./sky.js";
import { t } from "./texts.js";
import { pairs, parsed } from "./values.js";

export function guardrails(table) {
  const { modes } = table.about;
  const tiles = Object.keys(modes).map((mode) => [mode, h("a.tile")]);
  const list = h(".stack");
  const empty = h("p.empty", t("guardrails.none"));
  const entries = new Map(); // by the line's index
  let read = 0;
  let phase = "";
  let only = null;

  function update() {
    for (; read < table.lines.length; read++) {
      const line = table.lines[read];
      if (line.kind === "phase") phase = heading(line.text);
      if (line.kind === "guard")
        entries.set(read, { line, node: list.appendChild(entry(table, line, phase)) });
    }
    const all = [...entries.values()];
    for (const [mode, tile] of tiles) {
      const lines = all.filter(({ line }) => line.mode === mode);
      const injected = lines.filter(({ line }) => line.injected).length;
      tile.href = mode === only ? table.href("guardrails") : table.href("guardrails", mode);
      tile.ariaCurrent = mode === only ? "true" : null;
      tile.classList.toggle("zero", !lines.length);
      redraw(tile, [lines.length, injected], () => [
        h("b", lines.length),
        h("span", modes[mode]),
        injected > 0 && h("small", t("guardrails.injected", { count: injected })),
      ]);
    }
    for (const { line, node } of all) node.hidden = Boolean(only) && line.mode !== only;
    empty.hidden = all.some(({ node }) => !node.hidden);
  }

  function open(mode, index) {
    only = mode in modes ? mode : null;
    update();
    entries.get(Number(index))?.node.scrollIntoView({ block: "nearest" });
  }

  const element = h(
    ".scroll.pad.stack",
    { tabindex: 0 },
    h(
      ".tiles",
      tiles.map(([, tile]) => tile),
    ),
    list,
    empty,
  );
  return { element, update, open };
}

function entry(table, line, phase) {
  const [move] = Object.values(line.moves);
  const draft = line.draft && parsed(line.draft);
  const { accepted } = line;
  return h(
    "article.sheet.save",
    h(
      "header.row",
      line.seat && table.chip(line.seat),
      h("h3", table.about.modes[line.mode]),
      h("span", t("story.guard", line)),
      line.injected && tag(t("injected"), "warn"),
      h("span.push.hint", phase),
      move?.span && h("a.why", { href: table.href("traces", move.span) }, t("prompt")),
    ),
    line.detail && h("p.hint.words", line.detail),
    accepted &&
      h(
        ".sides",
        h(
          ".rejected",
          h("h4", t("guardrails.rejected")),
          line.draft ? pairs(line.draft, accepted.args) : h("p.hint", t("guardrails.no_draft")),
        ),
        h(
          ".accepted",
          h(
            "h4",
            t(move.source === "fallback" ? "guardrails.fallback" : "guardrails.accepted"),
            " ",
            h("code", accepted.tool),
          ),
          pairs(accepted.args, draft),
        ),
      ),
  );
}
