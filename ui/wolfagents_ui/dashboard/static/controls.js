// Steers a game on the server. It says which controls apply.

import { action, h, redraw, select } from "./dom.js";
import { t } from "./texts.js";

export const speeds = () => [
  ...[0.5, 1, 2, 4].map((times) => [times, `${times}×`]),
  [0, t("controls.full_speed")],
];

export function controls(table, source, alert, changed) {
  const order = (body) =>
    action(alert, async () => {
      table.state = await source.post("/control", body());
      changed();
    });
  const button = (name) =>
    h("button", { onclick: order(() => ({ action: name })) }, t(`controls.${name}`));
  // One button for both, so that it keeps the keyboard's focus.
  const other = () => (table.state.status === "paused" ? "play" : "pause");
  const pause = h("button", { onclick: order(() => ({ action: other() })) });
  const speed = select(speeds(), 1, (times) => order(() => ({ action: "speed", speed: times }))(), {
    "aria-label": t("controls.speed"),
  });
  const widgets = {
    pause,
    step: button("step"),
    speed,
    stop: button("stop"),
    resume: button("resume"),
  };
  widgets.resume.classList.add("primary");
  let known = {};

  function update() {
    const { state } = table;
    const offered = (state.controls ?? []).map((name) => (name === "play" ? "pause" : name));
    for (const [name, widget] of Object.entries(widgets)) widget.hidden = !offered.includes(name);
    const resume = t(state.status === "lobby" ? "lobby.start" : "controls.resume");
    redraw(widgets.resume, resume, () => resume);
    redraw(pause, other(), () => t(`controls.${other()}`));
    if (state.speed !== known.speed) speed.value = state.speed;
    if (state.failed !== known.failed) {
      alert.textContent = state.failed ? (state.error ?? t("game.failed")) : "";
    }
    known = state;
  }
  return { element: h(".row.controls", Object.values(widgets)), update };
}
