// A fork beside the game that it came from: what was changed, and what came out differently.

import { liveSource } from "./api.js";
import { h, redraw } from "./dom.js";
import { story } from "./story.js";
import { GOD, Table } from "./table.js";
import { named, t } from "./texts.js";

export function comparison(table, page) {
  const { fork } = table.about;
  const [changes, verdict, panes] = [h("div"), h("p"), h(".sides.compare")];
  let sides = [];

  async function load() {
    const stream = await liveSource(page, fork.parent).follow("watch", { view: GOD });
    const parent = new Table(stream.first);
    sides = [side(parent, "original", fork), side(table, "this_fork", fork)];
    panes.append(...sides.map(({ element }) => element));
    update();
    stream.rest((news) => {
      parent.take(news);
      update();
    });
  }

  function update() {
    if (!sides.length) return;
    const [original, own] = sides.map((one) => one.read());
    const count = mark(original, own) + mark(own, original);
    const said = count ? "differs" : original.over && own.over ? "same" : "same_so_far";
    redraw(verdict, said, () => t(`forks.${said}`));
  }

  load().catch(page.fail);
  const title = h("h2", t("forks.compare", fork));
  return {
    element: h(".stack.tight", title, h(".notice", changes, verdict), panes),
    take: (changed) => changed && redraw(changes, changed, () => changeList(fork, changed)),
    update,
  };
}

function changeList({ seat }, { before, after, models, edited }) {
  const move = (turn) => (turn?.said == null ? t("forks.unanswered") : `${turn.tool} ${turn.said}`);
  const model = (name) => (name ? named("short", name) : t("cards.person"));
  const byHand = after?.source === "edited";
  const moves = { seat, before: move(before).trim(), after: move(after).trim() };
  const how = byHand ? "by_hand" : "asked_again";
  const same = after?.said == null ? "_open" : moves.before === moves.after ? "_same" : "";
  const swaps = Map.groupBy(Object.keys(models), (key) => JSON.stringify(models[key].map(model)));
  return [
    h("p", t(`forks.${how}${same}`, moves)),
    [...swaps].map(([pair, seats]) => {
      const [before, after] = JSON.parse(pair);
      return h("p", t("forks.swapped", { seats: seats.join(", "), before, after }));
    }),
    edited.map((name) => h("p", t(`forks.other_${name}`, { seat }))),
    !swaps.size && !edited.length && !byHand && h("p", t("forks.unchanged")),
  ];
}

/** Marks the lines that the other game doesn't have in that phase, once it has got so far. */
function mark(mine, theirs) {
  const told = new Set(theirs.told.map(({ key }) => key));
  const known = (line) => theirs.over || line.step <= theirs.step;
  const differs = mine.told.filter(({ line, key, node }) =>
    node.classList.toggle("differs", known(line) && !told.has(key)),
  );
  return differs.length;
}

/** One game's story from the fork on, under its outcome. */
function side(table, name, fork) {
  const wanted = (line) => line.step > fork.step;
  const pane = story(table, { wanted, following: false });
  const outcome = h("p.outcome");
  const link = h("a", { href: table.href("watch") }, `${t(`forks.${name}`)} · ${table.about.id}`);
  pane.element.prepend(h("header", h("div", h("h3", link), outcome)));

  function read() {
    const nodes = pane.update();
    const ending = table.lines.findLast((line) => line.kind === "ending");
    outcome.textContent = ending?.text ?? t(`status.${table.state.status}`);
    let phase = "";
    const told = table.lines.flatMap((line, index) => {
      if (line.kind === "phase") phase = line.text;
      const shown = nodes[index] && wanted(line) && line.kind !== "guard";
      return shown ? { line, node: nodes[index], key: `${phase} ${line.text}` } : [];
    });
    return { told, over: Boolean(ending), step: table.lines.at(-1)?.step ?? 0 };
  }
  return { element: pane.element, read };
}
