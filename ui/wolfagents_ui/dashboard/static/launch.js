// The first page: Start, and all that can be set before it.

import { ask, follow } from "./api.js";
import { speeds } from "./controls.js";
import { action, alertLine, field, fill, h, icon, keys, redraw, report, select } from "./dom.js";
import { gameList } from "./history.js";
import { optionField } from "./options.js";
import { peopleFields } from "./people.js";
import { fromTheStart } from "./scrubber.js";
import { lang, named, percent, t } from "./texts.js";
import { keptWish } from "./wish.js";

const IN_SIGHT = 2; // a game's first options; the rest are folded away
const LANGUAGES = [
  ["en", "English"],
  ["zh", "中文"],
];

export async function launchPage(page) {
  const [catalog, recent] = await Promise.all([
    ask("catalog"),
    follow(page, "history", { size: 4 }),
  ]);
  const { wish, gone } = keptWish(catalog);
  const set = (key) => (value) => (wish[key] = value);
  const models = catalog.models.map((model) => [model, named("short", model)]);
  const alert = alertLine();
  const [deck, first, rest, perRole] = [".deck", ".contents", ".grid", ".grid"].map((s) => h(s));
  const seed = h("input", {
    inputmode: "numeric",
    maxlength: 20,
    value: wish.seed,
    placeholder: t("launch.random"),
    oninput: () => (wish.seed = seed.value.trim()),
  });
  const speed = select([[null, t("launch.auto_speed")], ...speeds()], wish.speed, set("speed"));
  const people = peopleFields(wish, (count) => {
    seed.disabled = count > 0;
    speed.disabled = count > 1; // the host sets it once the game has begun
  });
  let options = [];
  let asked = 0;

  async function preview() {
    const number = ++asked;
    const settings = { game: wish.game, options: wish.options };
    const { error, roles, values } = await ask("preview", { settings }).catch((error) => ({
      error,
    }));
    if (number !== asked) return;
    report(alert, error);
    if (error) return void error.over?.then(preview);
    for (const option of options) option.show(values);
    redraw(deck, roles, () => roles.map(token));
    const dealt = ([key]) => roles.some((role) => role.key === key);
    wish.roles = Object.fromEntries(Object.entries(wish.roles).filter(dealt));
    redraw(perRole, roles, () => roles.map(modelOfRole));
    people.deal(roles);
  }

  const modelOfRole = ({ key, name, icon: emoji }) =>
    field(
      `${emoji} ${name}`,
      select([[undefined, t("launch.same_model")], ...models], wish.roles[key], (model) => {
        wish.roles = { ...wish.roles, [key]: model };
      }),
    );

  function drawOptions() {
    const game = catalog.games.find(({ name }) => name === wish.game);
    options = game.options.map((option) =>
      optionField(option, catalog.max_text, {
        given: wish.options[option.name],
        set: (value) => (wish.options = { ...wish.options, [option.name]: value }),
        settled: preview,
      }),
    );
    const elements = options.map((option) => option.element);
    fill(first, elements.slice(0, IN_SIGHT));
    fill(rest, elements.slice(IN_SIGHT));
    return preview();
  }

  function pickGame(game) {
    Object.assign(wish, { game, options: {}, roles: {} });
    drawOptions();
  }

  const onsubmit = action(alert, async () => {
    const { unfolded, ...chosen } = wish;
    const settings = {
      ...chosen,
      lang: wish.lang ?? lang,
      seed: (!seed.disabled && wish.seed) || null,
    };
    const made = await ask("start", settings).catch(showField);
    const [section, id] = Object.entries({
      lobby: made.lobby,
      seat: made.seat,
      game: made.id,
    }).find(([, given]) => given);
    location.hash = `#/${section}/${id}`;
  });

  /** A refusal begins with its field's label. That field may be folded away. */
  function showField(error) {
    const labels = [...form.querySelectorAll(".field > span")];
    const label = labels.find(({ textContent }) => error.message.startsWith(textContent));
    if (label) {
      more.open ||= more.contains(label);
      label.nextSibling.focus({ preventScroll: true });
    }
    throw error;
  }

  const rates = [...new Set([0, 0.1, 0.3, 0.5, catalog.faults, wish.faults])].sort();
  const faults = rates.map((rate) => [rate, rate ? percent(rate) : t("launch.no_faults")]);
  const more = h(
    "details",
    { open: wish.unfolded, ontoggle: () => (wish.unfolded = more.open) },
    h("summary", t("launch.more")),
    h(
      ".stack",
      h(
        ".grid",
        field(t("launch.seed"), seed, t("launch.seed_hint")),
        field(
          t("launch.faults"),
          select(faults, wish.faults, set("faults")),
          t("launch.faults_hint"),
        ),
        field(t("controls.speed"), speed),
      ),
      h("h3", t("launch.per_role")),
      perRole,
      h("h3", t("launch.rules")),
      rest,
    ),
  );
  const games = catalog.games.map((game) => [game.name, game.title]);
  const choice = catalog.mixed ? [[null, t("launch.configured")], ...models] : models;
  const form = h(
    "form.sheet.stack.launch",
    { onsubmit },
    h(".row.spread", keys(t("launch.game"), games, wish.game, pickGame), people.part),
    deck,
    people.element,
    h(
      ".grid",
      first,
      h(
        ".stack.tight",
        field(t("launch.model"), select(choice, wish.model, set("model"))),
        h("a.why", { href: "#/models" }, t("add.link")),
      ),
      field(t("launch.language"), select(LANGUAGES, wish.lang ?? lang, set("lang"))),
    ),
    gone.length > 0 && h("p.notice", t("launch.gone", { models: gone.join(", ") })),
    alert,
    h("button.primary.big", t("launch.start")),
    more,
  );
  const recorded = catalog.recordings[lang] ?? Object.values(catalog.recordings)[0];
  const watchRecording = action(alert, async () => {
    await ask("open_recording", { game: recorded });
    fromTheStart(recorded);
    location.hash = `#/game/${recorded}`;
  });
  const offer =
    recorded &&
    h(
      ".sheet.row.offer",
      h("span", h("b", t("recording.title")), h("p.hint", t("recording.label"))),
      h("button", { onclick: watchRecording }, t("recording.watch")),
    );
  const stored = h(".stack");
  recent.all(({ games }) =>
    redraw(stored, games, () => games.length > 0 && [h("h2", t("launch.recent")), gameList(games)]),
  );
  await drawOptions();
  page.show(
    h(
      ".sky.hero.night",
      h(".orb"),
      h(".sky-text", h("h1", t("launch.title")), h("p", t("launch.pitch"))),
    ),
    h(".page.stack.home", form, offer, stored),
  );
}

const token = ({ icon: emoji, name, count }) =>
  h(".token", icon(emoji), h("span", name), count > 1 && h("b", `×${count}`));
