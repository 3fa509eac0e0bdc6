// Moves the reader's place in a game, by hand or at reading pace. The game itself goes on.

import { h, redraw, select } from "./dom.js";
import { t } from "./texts.js";

const readingTime = ({ kind, words, reasoning }) =>
  ["belief", "deal"].includes(kind)
    ? 0
    : Math.min(4000, 600 + 14 * (words ?? reasoning ?? "").length);

export function scrubber(table, page, changed) {
  let timer = null;
  let speed = 1;
  const range = h("input", {
    type: "range",
    min: 1,
    "aria-label": t("replay.place"),
    oninput: () => seek(range.valueAsNumber),
  });
  const play = h("button", { onclick: () => (timer ? seek(table.reached) : begin()) });
  const latest = h("button", { onclick: () => seek(Infinity) }, t("replay.latest"));
  const pace = select(
    [1, 2, 4].map((times) => [times, `${times}×`]),
    speed,
    (times) => (speed = times),
    {
      "aria-label": t("replay.speed"),
    },
  );
  const count = h("span.count");

  function seek(position, playing = false) {
    clearTimeout(timer);
    table.position = position < table.lines.length ? position : null;
    const goOn = playing && table.position !== null && !page.signal.aborted;
    const wait = goOn && readingTime(table.lines[position - 1]) / speed;
    timer = goOn ? setTimeout(() => seek(position + 1, true), wait) : null;
    changed();
  }

  const begin = () => seek(table.position ?? 1, true);

  function update() {
    const label = timer ? "hold" : table.position === null ? "from_start" : "play";
    redraw(play, label, () => t(`replay.${label}`));
    range.max = table.lines.length;
    range.value = table.reached;
    count.textContent = `${table.reached} / ${table.lines.length}`;
    latest.disabled = table.position === null;
    pace.hidden = table.position === null;
  }
  return { element: h(".scrubber", play, pace, range, count, latest), update };
}
