// Plays on from any decision as a new game, and lists the games that did.

import { comparison } from "./compare.js";
import { action, alertLine, fill, h, keys, redraw, report } from "./dom.js";
import { moveForm } from "./form.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";
import { modelMenu, turnMenu } from "./turns.js";

export function forks(table, { source, page }) {
  const maker = forkForm(table, source);
  const list = h("section.sheet.stack.top");
  const compared = table.about.fork && comparison(table, page);
  const element = h(
    ".scroll.pad.stack",
    { tabindex: 0 },
    compared?.element,
    h(".sides", maker.element, list),
  );
  const ready = source.follow("forks").then(
    (stream) =>
      stream.all((news) => {
        maker.take(news);
        compared?.take(news.changed);
        redraw(list, news.forks, () => offspring(news.forks));
      }),
    page.fail,
  );

  async function open(step, seat) {
    await ready;
    if (!seat) return;
    maker.open(step, seat);
    maker.element.scrollIntoView({ block: "nearest" });
  }
  return { element, update: () => compared?.update(), open };
}

function forkForm(table, source) {
  const { recording } = table.about; // its own model can't play on
  const order = kept(`fork.${source.id}`, { byHand: false, model: null, everyone: recording });
  const alert = alertLine();
  const own = h(".stack.tight");
  const models = modelMenu(table, order, t("forks.model"));
  const turns = turnMenu(table, order, t("forks.decision"), (turn) => {
    fill(alert, !turn && t("forks.no_such_turn"));
    drawMove();
  });
  let form = null;

  async function drawMove() {
    const { turn } = order;
    form = null;
    fill(own);
    if (!order.byHand || !turns.chosen()) return;
    const { step, seat } = turns.chosen();
    const ask = await source.ask("ask_at", { step, seat }).catch((error) => report(alert, error));
    if (!ask || !order.byHand || turn !== order.turn) return;
    form = moveForm(ask, { owner: source.id, turn });
    fill(own, h("p.hint", ask.question), form.element);
  }

  function take(news) {
    turns.take(news.turns);
    models.take(news.models);
  }

  const onsubmit = action(alert, async () => {
    if (order.byHand && !form) return drawMove();
    const [{ step, seat }, { model, everyone }] = [turns.chosen(), order];
    const speed = table.state.speed_chosen ? table.state.speed : null;
    const given = { step, seat, edits: { model }, everyone, speed, ...form?.move() };
    location.hash = `#/game/${(await source.ask("fork", given)).id}/forks`;
  });
  const ways = [
    [false, t("forks.ask_again")],
    [true, t("forks.my_move")],
  ];
  const element = h(
    "form.sheet.stack",
    { onsubmit },
    h("div", h("h2", t("forks.title")), h("p.hint", t("forks.hint"))),
    turns.element,
    keys(t("forks.how"), ways, order.byHand, (byHand) => {
      order.byHand = byHand;
      drawMove();
    }),
    own,
    models.element,
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        checked: order.everyone,
        disabled: recording,
        onchange: (event) => (order.everyone = event.target.checked),
      }),
      t("forks.everyone"),
    ),
    alert,
    h("button.primary", t("forks.start")),
  );
  return { element, take, open: turns.open };
}

const offspring = (games) => [
  h("h2", t("forks.list")),
  games.length
    ? games.map((game) =>
        h(
          "p",
          h("a", { href: `#/game/${game.id}/forks` }, `${game.id} · ${t("forks.at", game.fork)}`),
          " → ",
          game.winner ?? t(`status.${game.status}`),
        ),
      )
    : h("p.hint", t("forks.none")),
];
