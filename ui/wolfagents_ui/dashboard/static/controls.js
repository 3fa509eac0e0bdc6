// Steers a game on the server. It says which controls apply.

import { action, alertLine, fill, h, redraw, select } from "./dom.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";

export const speeds = () => [
  ...[0.5, 1, 2, 4].map((times) => [times, `${times}×`]),
  [0, t("controls.full_speed")],
];

/** `stopped` is an element that says why the game has stopped, for as long as it has. */
export function controls(table, source, alert) {
  const last = kept(`speed.${source.id}`, { speed: null }); // a restarted server has forgotten it
  const order = (args) => action(alert, () => source.ask("control", args()));
  const button = (name) =>
    h("button", { onclick: order(() => ({ action: name })) }, t(`controls.${name}`));
  // One button for both, so that it keeps the keyboard's focus.
  const other = () => (table.state.status === "paused" ? "play" : "pause");
  const pause = h("button", { onclick: order(() => ({ action: other() })) });
  const setSpeed = (times) => order(() => ({ action: "speed", speed: times }))();
  const speed = select(speeds(), 1, setSpeed, { "aria-label": t("controls.speed") });
  const widgets = {
    pause,
    step: button("step"),
    speed,
    stop: button("stop"),
    resume: button("resume"),
  };
  widgets.resume.classList.add("primary");
  const stopped = alertLine();
  let known = {};

  function update() {
    const { state } = table;
    if (state === known) return;
    const offered = (state.controls ?? []).map((name) => (name === "play" ? "pause" : name));
    for (const [name, widget] of Object.entries(widgets)) widget.hidden = !offered.includes(name);
    const resume = t(state.status === "lobby" ? "lobby.start" : "controls.resume");
    redraw(widgets.resume, resume, () => resume);
    redraw(pause, other(), () => t(`controls.${other()}`));
    if (state.speed !== known.speed) speed.value = state.speed;
    if (state.speed_chosen) last.speed = state.speed;
    else if (last.speed !== null && offered.includes("speed")) setSpeed(last.speed);
    const why = state.failed && (state.error ?? t("game.failed"));
    redraw(stopped, why, () => why);
    if (state.status !== known.status) fill(alert);
    known = state;
  }
  return { element: h(".row.controls", Object.values(widgets)), stopped, update };
}
