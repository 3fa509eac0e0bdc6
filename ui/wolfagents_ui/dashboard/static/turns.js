// A menu of a game's turns, and one of the models that could take a seat.

import { field, h, redraw, select } from "./dom.js";
import { named, t } from "./texts.js";

const keyOf = ({ step, seat }) => `${step} ${seat}`;

/** The pick is kept as `state.turn`. `onpick` gets the turn, or nothing if the game has no such. */
export function turnMenu(table, state, label, onpick) {
  const menu = h("select", { required: true, onchange: () => pick(menu.value) });
  let turns = [];
  const chosen = () => turns.find((turn) => keyOf(turn) === state.turn);

  function pick(key) {
    menu.value = state.turn = key;
    onpick(chosen());
  }

  function option(turn) {
    const said = turn.said ?? t("forks.unanswered");
    const text = `${table.phaseAt(turn.step)} · ${turn.seat} · ${turn.tool} ${said}`;
    return h("option", { value: keyOf(turn) }, text.slice(0, 80));
  }

  function take(latest) {
    const opening = !turns.length;
    turns = latest;
    redraw(menu, turns, () => turns.map(option));
    menu.value = state.turn;
    if (opening && turns.length) pick(state.turn ?? keyOf(turns[0]));
  }
  const open = (step, seat) => pick(keyOf({ step, seat }));
  return { element: field(label, menu), take, open, chosen };
}

/** The pick is kept as `state.model`. A recording's own model is out of reach. */
export function modelMenu({ about }, state, label) {
  const element = h("div");
  function take(models) {
    const offered = models.map((model) => [model, named("short", model)]);
    if (!about.recording) offered.unshift([null, t("forks.same_model")]);
    if (!models.includes(state.model)) state.model = offered[0][0];
    const menu = () => select(offered, state.model, (model) => (state.model = model));
    redraw(element, offered, () => field(label, menu()));
  }
  return { element, take };
}
