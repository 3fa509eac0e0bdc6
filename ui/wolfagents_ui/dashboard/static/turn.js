// The form of a person's open ask with its countdown, or else what is going on.

import { ask } from "./api.js";
import { dictation } from "./dictation.js";
import { action, alertLine, fill, h, redraw } from "./dom.js";
import { moveForm } from "./form.js";
import { t } from "./texts.js";

export function turnPanel(table, page, link) {
  const element = h("section.turn", { tabindex: -1, "aria-live": "polite" });
  const countdown = h("span.countdown", { role: "timer" });
  let sent = null; // the token of the last turn that was answered, or is being
  let open = null; // {token, until}
  let missed = false;

  function form(turn) {
    const alert = alertLine();
    const filled = moveForm(turn, {
      owner: `${table.about.id}.${table.view}`,
      turn: turn.number,
      beside: (words) => dictation(words, table.about, link),
    });
    const onsubmit = action(alert, async () => {
      sent = turn.token;
      await ask("move", { turn: turn.token, ...filled.move() }, link).catch((error) => {
        sent = null;
        throw error;
      });
    });
    return h(
      "form.stack",
      { onsubmit },
      h("header.row", h("h2", t("seat.your_turn")), countdown),
      h("p", { lang: table.about.lang }, turn.question),
      filled.element,
      h("footer.stack", alert, h("button.primary", filled.label)),
    );
  }

  function idle() {
    const { status } = table.state;
    if (status !== "running") return t(`seat.${status}`);
    if (table.cards[table.view]?.out) return t("seat.out");
    const seats = Object.keys(table.waiting).join(", ");
    return seats
      ? t("seat.waiting_for", { seats })
      : t(table.phase?.night ? "seat.night" : "seat.waiting");
  }

  function tick() {
    if (!open) return;
    const left = Math.max(0, Math.ceil((open.until - Date.now()) / 1000));
    fill(countdown, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
    countdown.classList.toggle("low", left <= 30);
  }

  function update({ turn, now }) {
    if (turn) missed = false;
    else if (open && open.token !== sent) missed = open.until - Date.now() < 2000;
    const fresh = turn && turn.token !== open?.token;
    open = turn && { token: turn.token, until: Date.now() + (turn.deadline - now) * 1000 };
    element.classList.toggle("open", Boolean(turn));
    tick();
    if (fresh) {
      redraw(element, turn.token, () => form(turn));
      element.focus({ preventScroll: true });
    }
    if (turn) return;
    const over = table.state.status === "finished";
    redraw(element, [idle(), missed], () =>
      h(
        ".row",
        h("p", missed && !over && h("b", t("seat.missed"), " "), idle()),
        over && h("a.button.primary", { href: `#/game/${table.about.id}` }, t("seat.reveal")),
      ),
    );
  }

  page.everySecond(tick);
  return { element, update };
}
