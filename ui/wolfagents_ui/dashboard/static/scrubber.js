// Moves the reader's place in a game: by hand, at reading pace, or as it is read aloud.

import { h, redraw, select } from "./dom.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";
import { firstToRead, voices } from "./voices.js";

const readingTime = ({ kind, words, reasoning }) =>
  ["belief", "deal", "plan"].includes(kind)
    ? 0
    : Math.min(4000, 600 + 14 * (words ?? reasoning ?? "").length);

// Views count their lines differently, so the place is kept as the number of an event.
const keptPlace = (id, secret) =>
  kept(`place.${id}.${Boolean(secret)}`, { at: null, playing: false, speed: 1 });

/** Has a finished game play from its first line when it is next opened. */
export const fromTheStart = (id) => Object.assign(keptPlace(id), { at: 0, playing: true });

export function scrubber(table, { page, source, alert }, changed) {
  const place = keptPlace(table.about.id, table.state.secret);
  const eventOf = (line, index) => line.at ?? index;
  const isOver = () => table.state.status === "finished";
  const voice = voices(table, { page, source, alert, onswitch });
  let playing = null;
  let seen = isOver() ? table.lines.length : firstToRead(table); // later lines are news

  const range = h("input", {
    type: "range",
    min: 1,
    "aria-label": t("replay.place"),
    oninput: () => jump(range.valueAsNumber),
  });
  const button = h("button", {
    onclick: () => (playing ? jump(table.reached) : jump(table.position ?? 1, true)),
  });
  const latest = h("button", { onclick: () => jump(Infinity) }, t("replay.latest"));
  const pace = select(
    [1, 2, 4].map((times) => [times, `${times}×`]),
    place.speed,
    (times) => (place.speed = times),
    { "aria-label": t("replay.speed") },
  );
  const count = h("span.count");

  function onswitch() {
    if (voice.isOn() && table.position === null)
      play(isOver() ? 1 : firstToRead(table) + 1, !isOver());
    else if (voice.isOn() || (playing && !table.trailing)) play(table.position);
    else jump(table.trailing ? Infinity : table.reached);
  }

  function jump(position, andPlay = false) {
    table.jumps += 1;
    return andPlay ? play(position) : stop(position);
  }

  function stop(position) {
    playing?.abort();
    [playing, table.trailing] = [null, false];
    show(position < table.lines.length ? position : null);
  }

  /** `trailing`: this is the game as it goes, only held back to the voice. */
  async function play(first, trailing = false) {
    playing?.abort();
    const signal = AbortSignal.any([(playing = new AbortController()).signal, page.signal]);
    table.trailing = trailing;
    for (let position = first; position <= table.lines.length; position++) {
      const pause = readingTime(table.lines[position - 1]) / place.speed;
      show(position);
      if (voice.isOn()) await voice.say(position - 1, signal);
      else await new Promise((done) => setTimeout(done, pause));
      if (signal.aborted) return;
    }
    stop(Infinity);
  }

  function show(position) {
    table.position = position;
    place.at = position && eventOf(table.lines[position - 1], position - 1);
    place.playing = Boolean(playing);
    changed();
  }

  function update() {
    const news = seen + 1;
    seen = table.lines.length;
    if (voice.isOn() && table.position === null && news <= seen) return void play(news, true);
    // The game may go on to its next moves while the last line that it has is being said.
    const waiting = playing ? (voice.nextFrom(table.reached) ?? seen) : seen;
    voice.keepUp(playing || table.position === null ? waiting : null);

    const label = playing ? "hold" : table.position === null ? "from_start" : "play";
    redraw(button, label, () => t(`replay.${label}`));
    range.max = table.lines.length;
    range.value = table.reached;
    count.textContent = `${table.reached} / ${table.lines.length}`;
    latest.disabled = table.position === null;
    pace.hidden = table.position === null || voice.isOn();
  }

  /** Goes back to where this tab was, in whichever view. */
  function resume() {
    if (place.at === null) return;
    const before = table.lines.filter((line, index) => eventOf(line, index) <= place.at);
    (place.playing ? play : stop)(Math.max(before.length, 1));
  }

  const element = h(".scrubber", button, pace, range, count, latest);
  return { element, voices: voice.element, update, resume };
}
