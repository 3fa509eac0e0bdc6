// The switch that reads a game aloud. It reads the view's own lines, so it knows no more than they.

import { h, icon, report } from "./dom.js";
import { kept } from "./memory.js";
import { browserSpeaker, serverSpeaker } from "./speaking.js";
import { t } from "./texts.js";

const SPOKEN = ["phase", "speech", "note", "out", "votes", "ending"];
const RENEW_MS = 5000; // the server waits no longer than 15 s for a listener who has gone

/** `onswitch` is called when it has been turned on or off. */
export function voices(table, { page, source, alert, onswitch }) {
  const chosen = kept("voices", { on: false });
  const speak = table.about.voices?.server ? serverSpeaker(table, source) : browserSpeaker(table);
  const element = h(
    "button.voices",
    {
      "aria-pressed": String(chosen.on),
      title: t("voices.label"),
      onclick: () => turn(!chosen.on),
    },
    icon("🔊"),
    h("span", t("voices.label")),
  );
  let told = { heard: null, at: 0 };
  let telling = Promise.resolve();

  function turn(on, error) {
    element.ariaPressed = chosen.on = on;
    report(alert, error);
    onswitch();
  }

  function isSpoken(line, index) {
    const again = line.private && line.text === table.lines[index - 1]?.text; // told seat by seat
    return (SPOKEN.includes(line.kind) || (line.kind === "deal" && !table.god)) && !again;
  }

  /** The first line from this one on that is read aloud, if there is one yet. */
  function nextFrom(first) {
    const index = table.lines.findIndex((line, index) => index >= first && isSpoken(line, index));
    return index < 0 ? undefined : index;
  }

  /** The game waits while it has more lines than were `heard`. Null lets it go on. */
  function keepUp(heard) {
    if (!chosen.on) heard = null;
    if (heard === told.heard && (heard === null || Date.now() - told.at < RENEW_MS)) return;
    told = { heard, at: Date.now() };
    if (!table.owner || table.state.status === "finished") return;
    const tell = () => source.ask("listening", { view: table.view, heard }).catch(() => {});
    telling = telling.then(tell); // one at a time, so that none overtakes another
  }

  async function say(index, signal) {
    if (!isSpoken(table.lines[index], index)) return;
    await speak(index, AbortSignal.any([signal, page.signal]), nextFrom(index + 1)).catch(
      (error) => signal.aborted || turn(false, error),
    );
  }

  page.everySecond(() => keepUp(told.heard));
  page.signal.addEventListener("abort", () => keepUp(null));
  return { element, say, keepUp, nextFrom, isOn: () => chosen.on };
}

/** Where reading starts in a game that is going on: at its beginning, if nobody has spoken yet. */
export const firstToRead = ({ lines }) =>
  Math.max(
    lines.findLastIndex(({ kind }) => kind === "speech"),
    0,
  );

/** For a seat, whose lines are shown at once. `update` reads whatever is new. */
export function readAlong(table, given) {
  let next = firstToRead(table);
  let reading = null;
  const voice = voices(table, {
    ...given,
    onswitch() {
      reading?.abort();
      [reading, next] = [null, firstToRead(table)];
      update();
    },
  });

  async function update() {
    voice.keepUp(next);
    if (reading || !voice.isOn() || next >= table.lines.length || given.page.signal.aborted) return;
    const { signal } = (reading = new AbortController());
    await voice.say(next, signal);
    if (signal.aborted) return;
    [reading, next] = [null, voice.nextFrom(next + 1) ?? table.lines.length];
    update();
  }
  return { element: voice.element, update };
}
