// The first page: Start, and all that can be set before it.

import { get, post } from "./api.js";
import { speeds } from "./controls.js";
import { action, alertLine, field, fill, h, icon, keys, redraw, select } from "./dom.js";
import { gameList } from "./history.js";
import { optionField } from "./options.js";
import { lang, named, percent, t } from "./texts.js";

const IN_SIGHT = 2; // a game's first options; the rest are folded away

export async function launchPage(page) {
  const [catalog, { games }] = await Promise.all([get("/catalog"), get("/games")]);
  const wish = {
    game: catalog.game,
    lang,
    options: {},
    roles: {},
    humans: [],
    faults: catalog.faults,
  };
  const models = catalog.models.map((model) => [model, named("short", model)]);
  const alert = alertLine();
  const [deck, people, first, rest, perRole] = [
    ".deck",
    ".grid",
    ".contents",
    ".grid",
    ".grid",
  ].map((s) => h(s));
  const seed = h("input", {
    type: "number",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    placeholder: t("launch.random"),
  });
  const set = (key) => (value) => (wish[key] = value);
  const speed = select([[null, t("launch.auto_speed")], ...speeds()], null, set("speed"));
  let options = [];
  let roles = [];
  let asked = 0;

  async function preview() {
    const number = ++asked;
    const answer = await post("/preview", { game: wish.game, lang, options: wish.options }).catch(
      (error) => ({ error }),
    );
    if (number !== asked) return;
    fill(alert, answer.error?.message);
    if (answer.error) return;
    ({ roles } = answer);
    for (const option of options) option.show(answer.values);
    redraw(deck, roles, () =>
      roles.map((role) =>
        h(
          ".token",
          icon(role.icon),
          h("span", role.name),
          role.count > 1 && h("b", `×${role.count}`),
        ),
      ),
    );
    const dealt = (key) => roles.some((role) => role.key === key);
    wish.roles = Object.fromEntries(Object.entries(wish.roles).filter(([key]) => dealt(key)));
    wish.humans = wish.humans.map((key) => (dealt(key) ? key : "random"));
    redraw(perRole, roles, () =>
      roles.map(({ key, name, icon: emoji }) =>
        field(
          `${emoji} ${name}`,
          select(
            [[undefined, t("launch.same_model")], ...models],
            wish.roles[key],
            (model) => (wish.roles[key] = model),
          ),
        ),
      ),
    );
    drawPeople();
  }

  function pickGame(name) {
    Object.assign(wish, { game: name, options: {}, roles: {} });
    options = catalog.games
      .find((game) => game.name === name)
      .options.map((option) =>
        optionField(option, catalog.max_text, (value) => {
          wish.options[option.name] = value;
          preview();
        }),
      );
    fill(
      first,
      options.slice(0, IN_SIGHT).map((option) => option.element),
    );
    fill(
      rest,
      options.slice(IN_SIGHT).map((option) => option.element),
    );
    return preview();
  }

  function seatPeople(count) {
    wish.humans = Array.from({ length: count }, (_, index) => wish.humans[index] ?? "random");
    seed.disabled = count > 0;
    speed.disabled = count > 1; // the host sets it once the game has begun
    drawPeople();
  }

  function drawPeople() {
    const { humans } = wish;
    const offered = [
      ["random", t("launch.draw")],
      ...roles.map((role) => [role.key, `${role.icon} ${role.name}`]),
    ];
    const seats = roles.reduce((sum, role) => sum + role.count, 0);
    const sizes = Array.from({ length: Math.max(seats, humans.length) - 1 }, (_, index) => [
      index + 2,
      index + 2,
    ]);
    redraw(people, [humans.length, roles], () => [
      humans.length > 1 && field(t("launch.people"), select(sizes, humans.length, seatPeople)),
      humans.map((role, index) =>
        field(
          index ? t("launch.friend", { number: index }) : t("launch.your_role"),
          select(offered, role, (picked) => (wish.humans[index] = picked)),
        ),
      ),
    ]);
  }

  const onsubmit = action(alert, async () => {
    const made = await post("/games", {
      ...wish,
      seed: seed.disabled || !seed.value ? null : seed.valueAsNumber,
    });
    location.hash = made.lobby
      ? `#/lobby/${made.lobby}`
      : made.seat
        ? `#/seat/${made.seat}`
        : `#/game/${made.id}`;
  });
  const rates = [...new Set([0, 0.1, 0.3, 0.5, catalog.faults])].sort();
  const form = h(
    "form.sheet.stack.launch",
    { onsubmit },
    h(
      ".row.spread",
      keys(
        t("launch.game"),
        catalog.games.map((game) => [game.name, game.title]),
        wish.game,
        pickGame,
      ),
      keys(
        t("launch.part"),
        [0, 1, 2].map((count) => [count, t(`launch.part_${count}`)]),
        0,
        seatPeople,
      ),
    ),
    deck,
    people,
    h(
      ".grid",
      first,
      field(
        t("launch.model"),
        select(
          catalog.mixed ? [[null, t("launch.configured")], ...models] : models,
          null,
          set("model"),
        ),
      ),
      field(
        t("launch.language"),
        select(
          [
            ["en", "English"],
            ["zh", "中文"],
          ],
          lang,
          set("lang"),
        ),
      ),
    ),
    alert,
    h("button.primary.big", t("launch.start")),
    h(
      "details",
      h("summary", t("launch.more")),
      h(
        ".stack",
        h(
          ".grid",
          field(t("launch.seed"), seed, t("launch.seed_hint")),
          field(
            t("launch.faults"),
            select(
              rates.map((rate) => [rate, rate ? percent(rate) : t("launch.no_faults")]),
              wish.faults,
              set("faults"),
            ),
            t("launch.faults_hint"),
          ),
          field(t("controls.speed"), speed),
        ),
        h("h3", t("launch.per_role")),
        perRole,
        h("p.hint", t("launch.models_hint")),
        h("h3", t("launch.rules")),
        rest,
      ),
    ),
  );
  await pickGame(wish.game);
  page.show(
    h(
      ".sky.hero.night",
      h(".orb"),
      h(".sky-text", h("h1", t("launch.title")), h("p", t("launch.pitch"))),
    ),
    h(
      ".page.stack.home",
      form,
      games.length > 0 && [h("h2", t("launch.recent")), gameList(games.slice(0, 4))],
    ),
  );
}
