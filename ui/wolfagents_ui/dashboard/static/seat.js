// A person's seat: their card, what they privately know, the talk, and their turn.

import { get, liveSource, memory, poll, post } from "./api.js";
import { cards, facts } from "./cards.js";
import { controls } from "./controls.js";
import { action, alertLine, fill, h, icon, redraw } from "./dom.js";
import { moveForm } from "./form.js";
import { sky } from "./sky.js";
import { story } from "./story.js";
import { Table } from "./table.js";
import { t } from "./texts.js";

export async function seatPage(page, link) {
  const first = await get("/seat", link);
  const table = new Table(first);
  const { id } = table.about;
  memory.set(`seat.${id}`, link); // it opens this game's god view once the game is over
  const alert = alertLine();
  const mine = h("section.sheet.mine", { lang: table.about.lang });
  const turn = turnPanel(table, link);
  const steering = controls(table, liveSource(id), alert, update);
  const lobby = memory.get(`lobby.${id}`);
  const parts = [
    sky(
      table,
      lobby && h("a.button", { href: `#/lobby/${lobby}` }, t("game.back_to_lobby")),
      steering.element,
    ),
    cards(table, { you: table.view }),
    story(table),
    steering,
  ];

  function update() {
    for (const part of parts) part.update();
    redraw(mine, table.lines.length, () => ownCard(table));
    page.night(Boolean(table.phase?.night));
  }

  function show(news) {
    update();
    turn.update(news.turn);
    page.title(news.turn ? `● ${t("seat.your_turn")}` : `${table.about.title} ${table.view}`);
    return table.state.status !== "finished";
  }

  page.show(
    h(
      ".game",
      parts[0].element,
      alert,
      h(
        ".seat.pad",
        h(".seat-side.scroll", mine, parts[1].element),
        h(".seat-main", parts[2].element, turn.element),
      ),
    ),
  );
  if (!show(first)) return;
  poll(page, async () => {
    const news = await get(`/seat?after=${table.lines.length}`, link);
    table.take(news);
    return show(news);
  });
}

function ownCard(table) {
  const card = table.cards[table.view];
  const known = table.lines.filter((line) => line.private && ["note", "out"].includes(line.kind));
  return [
    h(
      "header",
      h(".face", icon(card?.role?.icon ?? "?")),
      h(
        "div",
        h("p.hint", t("seat.you_are", { seat: table.view })),
        h("h2", [card?.name, card?.role?.name ?? t("cards.unknown")].filter(Boolean).join(" · ")),
        card?.out && h("p.fate", card.out),
      ),
    ),
    facts(card?.facts),
    known.length > 0 && [
      h("h4", t("seat.known")),
      h(
        "ul",
        known.map((line) => h("li", line.text)),
      ),
    ],
  ];
}

/** The form of the open ask with its countdown, or else what is going on. */
function turnPanel(table, link) {
  const element = h("section.turn", { tabindex: -1, "aria-live": "polite" });
  const countdown = h("span.countdown", { role: "timer" });
  let answered = null;
  let asked = null;
  let missed = false;

  function form(turn) {
    const alert = alertLine();
    const { element: fields, label, move } = moveForm(turn);
    const onsubmit = action(alert, async () => {
      await post("/seat", { turn: turn.token, ...move() }, link);
      answered = turn.token;
      update(null);
    });
    return h(
      "form.stack",
      { onsubmit },
      h("header.row", h("h2", t("seat.your_turn")), countdown),
      h("p", { lang: table.about.lang }, turn.question),
      fields,
      alert,
      h("button.primary", label),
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

  function update(given) {
    const turn = given?.token === answered ? null : given;
    if (turn) missed = false;
    else if (asked && asked.token !== answered) missed = asked.until - Date.now() < 2000;
    const fresh = turn && turn.token !== asked?.token;
    asked = turn && { token: turn.token, until: Date.now() + turn.seconds * 1000 };
    element.classList.toggle("open", Boolean(turn));
    if (turn) {
      const left = Math.max(0, Math.ceil(turn.seconds));
      fill(countdown, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
      countdown.classList.toggle("low", left <= 30);
      if (!fresh) return;
      redraw(element, turn.token, () => form(turn));
      element.focus({ preventScroll: true });
      element.scrollIntoView({ block: "nearest" });
      return;
    }
    const over = table.state.status === "finished";
    redraw(element, [idle(), missed], () =>
      h(
        ".row",
        h("p", missed && !over && h("b", t("seat.missed"), " "), idle()),
        over && h("a.button.primary", { href: `#/game/${table.about.id}` }, t("seat.reveal")),
      ),
    );
  }
  return { element, update };
}
