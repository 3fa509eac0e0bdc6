// What one view knows of a game, up to the line that the reader has reached.

import { h } from "./dom.js";

export const GOD = "@god";
export const PUBLIC = "@public";
export const LOW_CONFIDENCE = 0.5;

export class Table {
  lines = [];
  position = null; // null: at the newest line

  constructor(news) {
    this.about = news.about;
    this.view = news.view;
    this.god = news.view === GOD;
    this.take(news);
  }

  take({ lines, state, waiting }) {
    for (const line of lines) this.lines.push(line);
    Object.assign(this, { state, waiting });
  }

  get reached() {
    return this.position ?? this.lines.length;
  }

  get shown() {
    return this.lines.slice(0, this.reached);
  }

  last(test) {
    return this.shown.findLast(test);
  }

  get cards() {
    return this.last((line) => line.cards)?.cards ?? {};
  }

  get phase() {
    return this.last((line) => line.kind === "phase" || line.kind === "ending");
  }

  hue(seat) {
    const { seats } = this.about;
    return `--hue: ${255 + (360 * seats.indexOf(seat)) / seats.length}`;
  }

  /** A seat's coloured badge. */
  chip(seat) {
    return h("span.chip", { style: this.hue(seat) }, seat);
  }

  /** The address of a tab of this game, in this view. */
  href(...parts) {
    const view = this.god ? "" : `?view=${this.view}`;
    return `#/game/${this.about.id}/${parts.join("/")}${view}`;
  }
}

/** Draws each line once, and hides those past the reader's place or not `wanted`. */
export function lineList(table, list, draw, wanted = () => true) {
  const nodes = [];
  let cards = {};
  return () => {
    for (const line of table.lines.slice(nodes.length)) {
      cards = line.cards ?? cards;
      const node = draw(line, cards, nodes.length);
      nodes.push(node);
      if (node) list.append(node);
    }
    nodes.forEach((node, index) => {
      const hidden = index >= table.reached || !wanted(table.lines[index]);
      if (node && node.hidden !== hidden) node.hidden = hidden;
    });
  };
}
