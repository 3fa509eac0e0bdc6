// Plays on from any decision as a new game, and shows a fork beside the game it came from.

import { liveSource } from "./api.js";
import { action, alertLine, field, fill, h, keys, select } from "./dom.js";
import { moveForm } from "./form.js";
import { story } from "./story.js";
import { GOD, Table } from "./table.js";
import { named, t } from "./texts.js";

export function forks(table, { source, page }) {
  const { fork } = table.about;
  const maker = h("div");
  const comparison = h("div");
  const element = h(".scroll.pad.stack", { tabindex: 0 }, comparison, maker);
  let sides = [];

  async function open(step, seat) {
    const [stored, parent] = await Promise.all([
      source.get("/forks"),
      fork && liveSource(fork.parent).news(GOD, 0),
    ]);
    fill(maker, h(".sides", forkForm(source, stored, Number(step), seat), offspring(stored.forks)));
    if (parent) {
      sides = [side(new Table(parent), "original", fork), side(table, "this_fork", fork)];
      fill(
        comparison,
        h("h2", t("forks.compare", fork)),
        h(
          ".sides.compare",
          sides.map((s) => s.element),
        ),
      );
      update();
    }
    if (seat) maker.scrollIntoView({ block: "nearest" });
  }

  const update = () => sides.forEach((one) => one.update());
  return { element, update, open: (...where) => open(...where).catch(page.fail) };
}

/** One game's story from the fork on, under its outcome. */
function side(table, name, fork) {
  const told = story(table, {
    wanted: (line) => line.step > fork.step,
    following: table.state.status === "running",
  });
  const outcome = h("p.outcome");
  told.element.prepend(
    h(
      "header",
      h(
        "div",
        h("h3", h("a", { href: table.href("watch") }, `${t(`forks.${name}`)} · ${table.about.id}`)),
        outcome,
      ),
    ),
  );
  return {
    element: told.element,
    update() {
      told.update();
      const ending = table.lines.findLast((line) => line.kind === "ending");
      outcome.textContent = ending?.text ?? t(`status.${table.state.status}`);
    },
  };
}

function forkForm(source, { decisions, models }, step, seat) {
  if (!decisions.length) return h("p.empty", t("forks.no_decisions"));
  const alert = alertLine();
  const own = h(".stack.tight");
  const order = { model: null, everyone: false };
  let decision = decisions.find((made) => made.step === step && made.seat === seat) ?? decisions[0];
  let byHand = false;
  let form = null;

  async function drawMove() {
    const asked = decision;
    form = null;
    fill(own);
    if (!byHand) return;
    const ask = await source
      .get(`/ask?step=${asked.step}&seat=${asked.seat}`)
      .catch((error) => void fill(alert, error.message));
    if (!ask || !byHand || asked !== decision) return;
    form = moveForm(ask);
    fill(own, h("p.hint", ask.question), form.element);
  }

  const onsubmit = action(alert, async () => {
    if (byHand && !form) return drawMove();
    const made = await source.post("/forks", {
      step: decision.step,
      seat: decision.seat,
      ...order,
      ...form?.move(),
    });
    location.hash = `#/game/${made.id}/forks`;
  });
  const labelled = decisions.map((made) => [
    made,
    `${made.step} · ${made.seat} · ${made.tool} ${made.said}`.slice(0, 80),
  ]);
  return h(
    "form.sheet.stack",
    { onsubmit },
    h("div", h("h2", t("forks.title")), h("p.hint", t("forks.hint"))),
    field(
      t("forks.decision"),
      select(labelled, decision, (made) => {
        decision = made;
        drawMove();
      }),
    ),
    keys(
      t("forks.how"),
      [
        [false, t("forks.ask_again")],
        [true, t("forks.my_move")],
      ],
      byHand,
      (picked) => {
        byHand = picked;
        drawMove();
      },
    ),
    own,
    field(
      t("forks.model"),
      select(
        [[null, t("forks.same_model")], ...models.map((m) => [m, named("short", m)])],
        null,
        (model) => (order.model = model),
      ),
    ),
    h(
      "label.check",
      h("input", {
        type: "checkbox",
        onchange: (event) => (order.everyone = event.target.checked),
      }),
      t("forks.everyone"),
    ),
    alert,
    h("button.primary", t("forks.start")),
  );
}

const offspring = (games) =>
  h(
    "section.sheet.stack.top",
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
  );
