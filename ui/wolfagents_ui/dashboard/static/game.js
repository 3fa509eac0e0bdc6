// One game's page: the sky, the controls and the tabs, kept up to date from a source.

import { beliefs } from "./beliefs.js";
import { calls } from "./calls.js";
import { cards } from "./cards.js";
import { controls } from "./controls.js";
import { action, alertLine, h, select } from "./dom.js";
import { forks } from "./forks.js";
import { guardrails } from "./guardrails.js";
import { lab } from "./lab.js";
import { memory } from "./memory.js";
import { review } from "./review.js";
import { scrubber } from "./scrubber.js";
import { sky } from "./sky.js";
import { story } from "./story.js";
import { GOD, PUBLIC, Table } from "./table.js";
import { t } from "./texts.js";
import { thoughts } from "./thoughts.js";
import { traces } from "./traces.js";

/**
 * A tab is `draw(table, {source, trace, page})`, made when it is first opened. It returns
 * `{element, update, open}`: `update` is called on any news, and `open` with the rest of the
 * address. Its name is the text `tabs.NAME`.
 */
const TABS = {
  watch: { draw: watch, offered: () => true, replays: true },
  beliefs: {
    draw: beliefs,
    offered: ({ god, about }) => god && !!about.hidden_side,
    replays: true,
  },
  calls: { draw: calls, readsSpans: true },
  traces: { draw: traces, readsSpans: true },
  guardrails: { draw: guardrails },
  review: { draw: review, offered: ({ god, about }) => god && !!about.hidden_side },
  lab: { draw: lab, offered: ({ god, owner }) => god && owner },
  forks: { draw: forks, offered: ({ god, owner }) => god && owner },
};

export async function gamePage(page, source, view) {
  const stream = await source.follow("watch", { view });
  const table = new Table(stream.first);
  const { secret } = table.state;
  const names = Object.keys(TABS).filter((name) => TABS[name].offered?.(table) ?? table.god);
  const alert = alertLine();
  const replay = scrubber(table, { page, source, alert }, update);
  const banner = sky(
    table,
    !secret && viewSwitch(table, source),
    replay.voices,
    !secret && source.live && exports(table, source, alert),
  );
  const steering = controls(table, source, alert);
  const links = names.map((name) => h("a", { href: table.href(name) }, t(`tabs.${name}`)));
  const body = h(".tab-body");
  const panels = new Map();
  const trace = spanFeed(source, update);
  let tab = "watch";

  function update() {
    for (const part of [replay, banner, steering, panels.get(tab)]) part?.update();
    page.night(tab === "watch" && Boolean(table.phase?.night));
  }

  page.route = async ([, , name, ...rest]) => {
    const opened = (tab = names.includes(name) ? name : "watch");
    if (!panels.has(tab)) {
      panels.set(tab, TABS[tab].draw(table, { source, trace, page }));
      body.append(panels.get(tab).element);
    }
    for (const [other, panel] of panels) panel.element.hidden = other !== tab;
    links.forEach((link, index) => (link.ariaCurrent = names[index] === tab ? "page" : null));
    links[names.indexOf(tab)].scrollIntoView({ block: "nearest", inline: "nearest" });
    replay.element.hidden = !TABS[tab].replays;
    update();
    if (TABS[tab].readsSpans) await trace.read().catch(page.fail);
    if (tab === opened) panels.get(tab).open?.(...rest);
  };

  page.title(`${table.about.title} ${table.about.id}`);
  page.show(
    h(
      ".game",
      banner.element,
      h(".bar", h("nav.tabs", { "aria-label": t("tabs.label") }, links), steering.element),
      secret && secretNotice(table),
      steering.stopped,
      alert,
      body,
      replay.element,
    ),
  );
  replay.resume();
  page.everySecond(() => table.state.status === "running" && update());
  stream.rest((news) => {
    table.take(news);
    if (secret && !table.state.secret) page.reload();
    else update();
  });
}

function watch(table) {
  const minds = table.view !== PUBLIC && thoughts(table);
  const parts = [cards(table, { onplan: minds?.show }), story(table), minds].filter(Boolean);
  return {
    element: h(
      `.watch.columns-${parts.length}`,
      parts.map((part) => part.element),
    ),
    update: () => parts.forEach((part) => part.update()),
  };
}

/** The game's spans by id, followed from the first `read`. One that has changed is a new object. */
function spanFeed(source, changed) {
  let reading = null;
  function take({ spans }) {
    for (const span of spans) trace.spans.set(span.id, span);
    trace.version += spans.length;
    changed();
  }
  const trace = {
    spans: new Map(),
    version: 0,
    read: () => (reading ??= source.follow("spans").then((stream) => stream.all(take))),
  };
  return trace;
}

function viewSwitch(table, source) {
  const views = (source.views ?? [GOD, PUBLIC, ...table.about.seats]).map((view) => [
    view,
    view.startsWith("@") ? t(`views.${view.slice(1)}`) : t("views.seat", { seat: view }),
  ]);
  const go = (view) => {
    location.hash = `#/game/${source.id}/watch${view === GOD ? "" : `?view=${view}`}`;
  };
  return select(views, table.view, go, { "aria-label": t("views.label") });
}

function exports({ owner }, source, alert) {
  return (owner ? ["html", "jsonl", "csv"] : ["html"]).map((kind) =>
    h("button", { onclick: action(alert, () => source.download(kind)) }, t(`export.${kind}`)),
  );
}

function secretNotice({ about }) {
  const [place, link] =
    ["seat", "lobby"]
      .map((kind) => [kind, memory.get(`${kind}.${about.id}`)])
      .find(([, token]) => token) ?? [];
  return h(
    "p.notice",
    t("game.secret"),
    " ",
    link && h("a", { href: `#/${place}/${link}` }, t(`game.back_to_${place}`)),
  );
}
