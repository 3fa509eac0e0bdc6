// One game's page: the sky, the controls and the tabs, kept up to date from a source.

import { memory, poll } from "./api.js";
import { beliefs } from "./beliefs.js";
import { calls } from "./calls.js";
import { cards } from "./cards.js";
import { controls } from "./controls.js";
import { action, alertLine, h, select } from "./dom.js";
import { forks } from "./forks.js";
import { guardrails } from "./guardrails.js";
import { scrubber } from "./scrubber.js";
import { sky } from "./sky.js";
import { story } from "./story.js";
import { GOD, PUBLIC, Table } from "./table.js";
import { t } from "./texts.js";
import { thoughts } from "./thoughts.js";
import { traces } from "./traces.js";

const TABS = { watch, beliefs, calls, traces, guardrails, forks };

export async function gamePage(page, source, view) {
  const table = new Table(await source.news(view, 0));
  const owner = "controls" in table.state;
  const secret = table.state.secret;
  const names = !table.god
    ? ["watch"]
    : Object.keys(TABS).filter(
        (name) => (name !== "beliefs" || table.about.hidden_side) && (name !== "forks" || owner),
      );
  const alert = alertLine();
  const banner = sky(
    table,
    !secret && [viewSwitch(table, source), source.live && exports(source, owner, alert)],
  );
  const parts = [banner, controls(table, source, alert, update), scrubber(table, page, update)];
  const links = names.map((name) => h("a", { href: table.href(name) }, t(`tabs.${name}`)));
  const body = h(".tab-body");
  const panels = new Map();
  const trace = spanFeed(source);
  let tab = "watch";

  function update() {
    for (const part of [...parts, panels.get(tab)]) part?.update();
    page.night(tab === "watch" && Boolean(table.phase?.night));
  }

  async function refresh() {
    if (panels.get(tab)?.readsSpans) await trace.refresh();
    update();
  }

  page.route = ([, , name, ...rest]) => {
    tab = names.includes(name) ? name : "watch";
    if (!panels.has(tab)) {
      panels.set(tab, TABS[tab](table, { source, trace, page }));
      body.append(panels.get(tab).element);
    }
    for (const [other, panel] of panels) panel.element.hidden = other !== tab;
    links.forEach((link, index) => (link.ariaCurrent = names[index] === tab ? "page" : null));
    parts[2].element.hidden = !["watch", "beliefs"].includes(tab);
    update();
    refresh().then(
      () => panels.get(tab).open?.(...rest),
      () => page.connected(false),
    );
  };

  page.title(`${table.about.title} ${table.about.id}`);
  page.show(
    h(
      ".game",
      banner.element,
      h(".bar", h("nav.tabs", { "aria-label": t("tabs.label") }, links), parts[1].element),
      secret && secretNotice(table),
      alert,
      body,
      parts[2].element,
    ),
  );
  if (!source.live || table.state.status === "finished") return;
  poll(page, async () => {
    table.take(await source.news(table.view, table.lines.length));
    if (secret && !table.state.secret) return page.reload();
    await refresh();
    return table.state.status !== "finished";
  });
}

function watch(table) {
  const parts = [cards(table), story(table), table.view !== PUBLIC && thoughts(table)].filter(
    Boolean,
  );
  return {
    element: h(
      `.watch.columns-${parts.length}`,
      parts.map((part) => part.element),
    ),
    update: () => parts.forEach((part) => part.update()),
  };
}

/** The game's spans by id. One that has changed since it was last read is a new object. */
function spanFeed(source) {
  let after = 0;
  let reading = null;
  const trace = {
    spans: new Map(),
    version: 0,
    async refresh() {
      await reading?.catch(() => {}); // one read at a time, so that none overtakes another
      const news = await (reading = source.spans(after));
      for (const span of news.spans) trace.spans.set(span.id, span);
      trace.version += news.spans.length;
      after = news.after;
    },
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

function exports(source, owner, alert) {
  return (owner ? ["html", "jsonl"] : ["html"]).map((kind) =>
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
