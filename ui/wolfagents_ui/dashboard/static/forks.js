// Plays on from any decision as a new game, and lists the games that did.

import { comparison } from "./compare.js";
import { action, alertLine, field, fill, h, keys, redraw, report, select } from "./dom.js";
import { moveForm } from "./form.js";
import { kept } from "./memory.js";
import { named, t } from "./texts.js";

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
    maker.pick(`${step} ${seat}`);
    maker.element.scrollIntoView({ block: "nearest" });
  }
  return { element, update: () => compared?.update(), open };
}

const keyOf = ({ step, seat }) => `${step} ${seat}`;

function forkForm(table, source) {
  const order = kept(`fork.${source.id}`, {
    turn: undefined, // the first
    byHand: false,
    model: null,
    everyone: false,
  });
  const alert = alertLine();
  const [own, models] = [h(".stack.tight"), h("div")];
  const menu = h("select", { required: true, onchange: () => pick(menu.value) });
  let turns = [];
  let form = null;
  const chosen = () => turns.find((turn) => keyOf(turn) === order.turn);

  function pick(key) {
    menu.value = order.turn = key;
    fill(alert, !chosen() && t("forks.no_such_turn"));
    drawMove();
  }

  async function drawMove() {
    const { turn } = order;
    form = null;
    fill(own);
    if (!order.byHand || !chosen()) return;
    const { step, seat } = chosen();
    const ask = await source.ask("ask_at", { step, seat }).catch((error) => report(alert, error));
    if (!ask || !order.byHand || turn !== order.turn) return;
    form = moveForm(ask, { owner: source.id, turn });
    fill(own, h("p.hint", ask.question), form.element);
  }

  function label(turn) {
    const said = turn.said ?? t("forks.unanswered");
    return `${table.phaseAt(turn.step)} · ${turn.seat} · ${turn.tool} ${said}`.slice(0, 80);
  }

  function take(news) {
    const opening = !turns.length;
    ({ turns } = news);
    redraw(menu, turns, () =>
      turns.map((turn) => h("option", { value: keyOf(turn) }, label(turn))),
    );
    menu.value = order.turn;
    if (opening && turns.length) pick(order.turn ?? keyOf(turns[0]));
    if (!news.models.includes(order.model)) order.model = null;
    const offered = [
      [null, t("forks.same_model")],
      ...news.models.map((m) => [m, named("short", m)]),
    ];
    redraw(models, offered, () =>
      field(
        t("forks.model"),
        select(offered, order.model, (model) => (order.model = model)),
      ),
    );
  }

  const onsubmit = action(alert, async () => {
    if (order.byHand && !form) return drawMove();
    const [{ step, seat }, { model, everyone }] = [chosen(), order];
    const speed = table.state.speed_chosen ? table.state.speed : null;
    const made = await source.ask("fork", { step, seat, model, everyone, speed, ...form?.move() });
    location.hash = `#/game/${made.id}/forks`;
  });
  const ways = [
    [false, t("forks.ask_again")],
    [true, t("forks.my_move")],
  ];
  const element = h(
    "form.sheet.stack",
    { onsubmit },
    h("div", h("h2", t("forks.title")), h("p.hint", t("forks.hint"))),
    field(t("forks.decision"), menu),
    keys(t("forks.how"), ways, order.byHand, (byHand) => {
      order.byHand = byHand;
      drawMove();
    }),
    own,
    models,
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        checked: order.everyone,
        onchange: (event) => (order.everyone = event.target.checked),
      }),
      t("forks.everyone"),
    ),
    alert,
    h("button.primary", t("forks.start")),
  );
  return { element, take, pick };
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
