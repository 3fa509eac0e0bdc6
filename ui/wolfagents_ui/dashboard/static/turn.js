// The form of a person's open ask with its countdown, or else what is going on.

import { ask } from "./api.js";
import { dictation } from "./dictation.js";
import { action, alertLine, fill, h, redraw } from "./dom.js";
import { moveForm } from "./form.js";
import { t } from "./texts.js";

const TYPING_MS = 300;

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
    const note = h("p.hint", { role: "status" });
    let typing = null;

    /** Shows what offline players would hear in the words. Says whether that changed the form. */
    async function hear() {
      clearTimeout(typing);
      const { tool, args } = filled.move();
      if (args.text === undefined) return false;
      const heard = await ask("understand", { turn: turn.token, tool, text: args.text }, link);
      if (args.text !== filled.move().args.text) return false;
      fill(note, Object.keys(heard).length > 0 && t("seat.heard"));
      return filled.suggest(heard);
    }

    function oninput({ target }) {
      clearTimeout(typing);
      if (target.name === "text") typing = setTimeout(() => hear().catch(() => {}), TYPING_MS);
    }

    const onsubmit = action(alert, async () => {
      if (await hear()) return fill(note, h("b", t("seat.heard_now")));
      sent = turn.token;
      await ask("move", { turn: turn.token, confirmed: true, ...filled.move() }, link).catch(
        (error) => {
          sent = null;
          throw error;
        },
      );
    });
    return h(
      "form.stack",
      { onsubmit, oninput },
      h("header.row", h("h2", t("seat.your_turn")), countdown),
      h("p", { lang: table.about.lang }, turn.question),
      filled.element,
      h("footer.stack", note, alert, h("button.primary", filled.label)),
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
