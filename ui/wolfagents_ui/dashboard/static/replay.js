// An exported game: the same page, read from a record in the file.

import { gamePage } from "./game.js";
import { shell } from "./shell.js";
import { lang, t, useTexts } from "./texts.js";

export function start({ about, status, usage, reviews, views, spans, texts }) {
  const endpoints = {
    watch({ view: asked }) {
      const view = asked in views ? asked : "@god";
      const told = view === "@god" ? { about, usage } : { about: { ...about, ...GOD_ONLY } };
      return { view, ...told, state: { status }, lines: views[view], waiting: {} };
    },
    review: () => ({ sections: reviews[lang] }),
    spans: () => ({ spans: spans.filter((span) => span.game === about.id) }),
    span({ span: id }) {
      const span = spans.find((other) => other.id === id);
      if (!span) throw new Error(t("traces.missing"));
      const turn = spans.find(
        (other) => other.name.startsWith("invoke_agent ") && [id, span.parent].includes(other.id),
      );
      const parts = turn ? spans.filter((other) => other.parent === turn.id) : [];
      return { spans: [turn ?? span, ...parts.sort((a, b) => a.start - b.start)] };
    },
  };
  const source = {
    id: about.id,
    views: Object.keys(views),
    ask: async (name, args) => endpoints[name](args),
    async follow(name, args) {
      const first = endpoints[name](args);
      return { first, rest() {}, all: (take) => take(first) };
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

const GOD_ONLY = { players: null, seed: null };
