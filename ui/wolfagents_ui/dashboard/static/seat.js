// A person's seat: their card, what they privately know, the talk, and their turn.

import { follow, liveSource } from "./api.js";
import { cards, facts } from "./cards.js";
import { controls } from "./controls.js";
import { alertLine, h, icon, redraw } from "./dom.js";
import { memory } from "./memory.js";
import { sky } from "./sky.js";
import { story } from "./story.js";
import { heading, Table } from "./table.js";
import { t } from "./texts.js";
import { turnPanel } from "./turn.js";
import { readAlong } from "./voices.js";

export async function seatPage(page, link) {
  const stream = await follow(page, "seat", {}, link);
  const table = new Table(stream.first);
  const { id } = table.about;
  memory.set(`seat.${id}`, link); // it opens this game's god view once the game is over
  const alert = alertLine();
  const mine = h("section.sheet.mine", { lang: table.about.lang });
  const turn = turnPanel(table, page, link);
  const source = liveSource(page, id, link);
  const steering = controls(table, source, alert);
  const voice = readAlong(table, { page, source, alert });
  const lobby = memory.get(`lobby.${id}`);
  const banner = sky(
    table,
    lobby && h("a.button", { href: `#/lobby/${lobby}` }, t("game.back_to_lobby")),
    voice.element,
    steering.element,
  );
  const [others, talk] = [cards(table, { you: table.view }), story(table)];

  function show(news) {
    for (const part of [banner, others, talk, steering, voice]) part.update();
    redraw(mine, table.lines.length, () => ownCard(table));
    turn.update(news);
    page.night(Boolean(table.phase?.night));
    page.title(news.turn ? `● ${t("seat.your_turn")}` : `${table.about.title} ${table.view}`);
  }

  page.show(
    h(
      ".game",
      banner.element,
      steering.stopped,
      alert,
      h(
        ".seat.pad",
        h(".seat-side.scroll", mine, others.element),
        h(".seat-main", talk.element, turn.element),
      ),
    ),
  );
  show(stream.first);
  stream.rest((news) => {
    table.take(news);
    show(news);
  });
}

function ownCard(table) {
  const card = table.cards[table.view];
  let when = null;
  const known = table.lines.flatMap((line) => {
    if (line.kind === "phase") when = heading(line.text);
    if (!line.private || !["note", "out"].includes(line.kind)) return [];
    return h("li", when && h("b", when), " ", line.text);
  });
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
    known.length > 0 && [h("h4", t("seat.known")), h("ul", known.reverse())],
  ];
}
