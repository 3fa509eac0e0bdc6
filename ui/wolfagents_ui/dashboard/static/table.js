// What one view knows of a game, up to the line that the reader has reached.

import { h } from "./dom.js";
import { named } from "./texts.js";

export const GOD = "@god";
export const PUBLIC = "@public";

export const heading = (text) => text.replace(/[.。]$/, "");

export class Table {
  lines = [];
  position = null; // null: at the newest line
  trailing = false; // the place is only held back to a voice that reads the game as it goes
  jumps = 0; // how often the reader has moved their place by hand
  #since = {}; // when each seat that is waited for was first seen to be

  constructor(news) {
    this.about = news.about;
    this.view = news.view;
    this.god = news.view === GOD;
    this.owner = "controls" in news.state;
    this.take(news);
  }

  take({ lines, state, waiting, drafts = {}, usage = [] }) {
    for (const line of lines) this.lines.push(line);
    const since = (seat) => (!lines.length && this.#since[seat]) || Date.now();
    this.#since = Object.fromEntries(Object.keys(waiting).map((seat) => [seat, since(seat)]));
    Object.assign(this, { state, waiting, drafts, usage });
  }

  /** Whole seconds for which a seat has been waited for. */
  waited(seat) {
    return Math.floor((Date.now() - this.#since[seat]) / 1000);
  }

  get reached() {
    return this.position ?? this.lines.length;
  }

  get live() {
    return this.position === null || this.trailing;
  }

  get shown() {
    return this.lines.slice(0, this.reached);
  }

  last(test) {
    return this.lines.findLast((line, index) => index < this.reached && test(line));
  }

  get cards() {
    return this.last((line) => line.cards)?.cards ?? {};
  }

  get phase() {
    return this.last((line) => line.kind === "phase" || line.kind === "ending");
  }

  /** In the god view, the name of the night or day in which the asks of a step were put. */
  phaseAt(step) {
    const phase = this.lines.findLast((line) => line.kind === "phase" && line.step <= step);
    return phase ? heading(phase.text) : "";
  }

  /** In the god view, what a cause, an outcome or a tool is called. */
  label(group, key) {
    const stored = this.about.labels[`${group}.${key}${group === "tools" ? ".label" : ""}`];
    return stored ?? this.about.modes[key] ?? named("errors", key);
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
    return `#/game/${this.about.id}/${parts.map(encodeURIComponent).join("/")}${view}`;
  }
}

/**
 * Draws each line once, and hides those past the reader's place or not `wanted`. The function that
 * it returns brings the list up to date, and gives each line's node.
 */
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
    return nodes;
  };
}
