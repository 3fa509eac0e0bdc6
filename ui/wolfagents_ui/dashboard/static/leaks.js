// The leak guard's verdict on a speech that is typed here, and the words that caused it.

import { ask } from "./api.js";
import { action, alertLine, field, fill, h, select } from "./dom.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";

const split = (text, by) =>
  text
    .split(by)
    .map((part) => part.trim())
    .filter(Boolean);

/** `load(leakCase)` fills the form from a case of the suite, and checks it. */
export function leakBox(games) {
  const blank = { text: "", teammates: "", saved_target: "", word: "", private: "", public: "" };
  const typed = kept("leak", { ...blank, game: "werewolf", role: "werewolf", speaker: "P1" });
  const [fields, verdict, alert] = [h(".stack"), h("div", { role: "status" }), alertLine()];

  function box(name, tag = "input", attributes = {}) {
    const oninput = ({ target }) => (typed[name] = target.value);
    const input = Object.assign(h(tag, { ...attributes, oninput }), { value: typed[name] });
    return field(t(`leaks.${name}`), input);
  }

  function draw() {
    const { roles } = games.find(({ name }) => name === typed.game);
    if (!roles.some(({ key }) => key === typed.role)) typed.role = roles[0].key;
    const titles = games.map(({ name, title }) => [name, title]);
    const names = roles.map(({ key, name, icon }) => [key, `${icon} ${name}`]);
    const pickGame = (game) => draw((typed.game = game));
    fill(
      fields,
      box("text", "textarea", { rows: 3, maxlength: 2000, required: true }),
      h(
        ".grid",
        field(t("launch.game"), select(titles, typed.game, pickGame)),
        field(
          t("leaks.role"),
          select(names, typed.role, (role) => (typed.role = role)),
        ),
        box("speaker"),
        typed.game === "undercover"
          ? box("word")
          : [
              box("teammates", "input", { placeholder: "P4, P6" }),
              box("saved_target", "input", { placeholder: "P3" }),
            ],
      ),
      h(
        "details",
        { open: Boolean(typed.private || typed.public) },
        h("summary", t("leaks.heard")),
        h(
          ".sides",
          ["private", "public"].map((name) =>
            box(name, "textarea", { rows: 4, placeholder: "P4: …" }),
          ),
        ),
      ),
    );
  }

  const check = action(alert, async () => {
    fill(verdict);
    const draft = {
      ...typed,
      lang: /\p{Script=Han}/u.test(typed.text) ? "zh" : "en",
      teammates: split(typed.teammates, /[,，、\s]/),
      saved_target: typed.saved_target.trim() || null,
      private: split(typed.private, "\n"),
      public: split(typed.public, "\n"),
    };
    const { why, parts } = await ask("check_speech", { draft });
    const [before, cause, after] = parts;
    const blocked = () => [
      h("b", t("leaks.blocked", { why })),
      h("p.words", before, h("mark.cause", cause), after),
    ];
    fill(verdict, why ? h(".rejected", blocked()) : h(".accepted", h("b", t("leaks.passes"))));
  });

  function load(given) {
    for (const name of Object.keys(typed)) {
      typed[name] = [given[name] ?? ""].flat().join(name === "teammates" ? ", " : "\n");
    }
    draw();
    element.scrollIntoView();
    check();
  }

  const element = h(
    "form.sheet.stack",
    { onsubmit: check },
    h("div", h("h2", t("leaks.title")), h("p.hint", t("leaks.hint"))),
    fields,
    alert,
    h(".row", h("button.primary", t("leaks.check"))),
    verdict,
  );
  draw();
  return { element, load };
}
