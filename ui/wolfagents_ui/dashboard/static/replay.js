// An exported game: the same page, read from a record in the file.

import { gamePage } from "./game.js";
import { shell } from "./shell.js";
import { t, useTexts } from "./texts.js";

export function start({ about, status, views, spans, texts }) {
  const source = {
    id: about.id,
    views: Object.keys(views),
    async news(asked) {
      const view = asked in views ? asked : "@god";
      const told = view === "@god" ? about : { ...about, players: null, seed: null };
      return { view, about: told, state: { status }, lines: views[view], waiting: {} };
    },
    spans: async () => ({ spans: spans.filter((span) => span.game === about.id) }),
    async span(id) {
      const span = spans.find((other) => other.id === id);
      if (!span) throw new Error(t("traces.missing"));
      const turn = spans.find(
        (other) => other.name.startsWith("invoke_agent ") && [id, span.parent].includes(other.id),
      );
      const parts = turn ? spans.filter((other) => other.parent === turn.id) : [];
      return { spans: [turn ?? span, ...parts.sort((a, b) => a.start - b.start)] };
    },
  };
  useTexts(texts, about.lang);
  shell(document.body, {
    open(_, query) {
      const view = query.get("view") ?? "";
      return [view, (page) => gamePage(page, source, view)];
    },
  });
}
