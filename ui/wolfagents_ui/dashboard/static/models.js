// Adding a model: a server, a key, one of its models, and the doctor's findings.

import { ask } from "./api.js";
import { action, alertLine, field, fill, h, onThisMachine, select, tag } from "./dom.js";
import { kept } from "./memory.js";
import { named, t } from "./texts.js";

const TONES = { ok: "good", note: "plain", warn: "warn", fail: "bad" };

export async function modelsPage(page) {
  let known = await ask("servers");
  // The key isn't part of this: it is sent once, and its box is then emptied.
  const typed = kept("model", { provider: "", url: "", model: "", input: "", output: "" });
  const [alert, offers, findings] = [alertLine(), h("section.sheet.stack.tight"), h("div")];
  const [keyHint, listHint] = [h("span"), h("span", { role: "status" })];
  const box = (name, attributes) =>
    h("input", {
      value: typed[name],
      autocomplete: "off",
      spellcheck: "false",
      oninput: ({ target }) => (typed[name] = target.value),
      ...attributes,
    });
  const url = field(
    t("add.url"),
    box("url", { placeholder: "http://127.0.0.1:8000/v1", onchange: moved }),
  );
  const key = h("input", { type: "password", autocomplete: "new-password" });
  const names = h("datalist", { id: "listed" });
  const provider = () => known.providers.find(({ name }) => name === typed.provider);
  let connecting = Promise.resolve();

  function server() {
    if (typed.provider === "") throw new Error(t("add.choose_first"));
    return typed.provider ? { provider: typed.provider } : { url: typed.url };
  }

  let tried = null; // the key that was last sent to a server

  function moved() {
    if (key.value === tried) key.value = ""; // it was meant for that server alone
    fill(names);
    fill(listHint);
    draw();
  }

  function draw() {
    const chosen = provider();
    url.hidden = typed.provider !== null;
    const need = chosen?.keyed ? "has_key" : chosen && !chosen.local ? "needs_key" : "may_need_key";
    fill(keyHint, t(`add.${need}`), " ", chosen && t("add.goes_to", chosen));
    fill(offers, h("h2", t("add.offered")), known.models.map(offer), known.keys.map(heldKey));
  }

  async function refresh() {
    known = await ask("servers");
    draw();
  }

  async function connect() {
    const to = server();
    const given = (tried = key.value);
    const { models } = await ask("connect", { server: to, key: given || null });
    if (key.value === given) key.value = "";
    fill(
      names,
      models.map((name) => h("option", { value: name })),
    );
    fill(listHint, t(models.length ? "add.listed" : "add.unlisted", { count: models.length }));
    if (models.length === 1 && !typed.model) model.value = typed.model = models[0];
    await refresh();
  }

  async function add() {
    await connecting.catch(() => {});
    if (key.value) await connect();
    const price = typed.input || typed.output ? { input: typed.input, output: typed.output } : null;
    const { name } = await ask("add_model", { server: server(), model: typed.model, price });
    await refresh();
    return name;
  }

  async function test(name) {
    fill(findings, h("p.notice", { role: "status" }, t("add.testing", { name })));
    findings.scrollIntoView({ block: "nearest" });
    const found = await ask("try_model", { name }).finally(() => fill(findings));
    fill(findings, diagnosis(found));
    findings.scrollIntoView({ block: "nearest" });
  }

  function play(name) {
    kept("wish", {}).model = name;
    location.hash = "#/";
  }

  const button = (label, run, about) =>
    h(
      "button",
      { type: "button", onclick: action(alert, run), "aria-label": about && `${label} ${about}` },
      label,
    );
  const removing = (endpoint, args) => () => ask(endpoint, args).then(refresh);
  const offer = ({ name, added }) =>
    h(
      ".row.offer",
      h("span", named("short", name)),
      added && button(t("add.remove"), removing("remove_model", { name }), name),
      button(t("add.test"), () => test(name), name),
    );
  const heldKey = (url) =>
    h(
      ".row.offer",
      h("span.hint", t("add.held", { url })),
      button(t("add.forget"), removing("forget_key", { url }), url),
    );

  const list = action(alert, () => (connecting = connect()));
  const isReady = () => provider() || (typed.provider === null && typed.url.trim());
  const model = box("model", {
    list: "listed",
    onfocus: () => isReady() && !listHint.textContent && list(),
  });
  // None is chosen beforehand, so that a key can't go to a provider that nobody picked.
  if (typed.provider && !provider()) typed.provider = "";
  const providers = [
    ["", t("add.choose")],
    ...known.providers.map(({ name }) => [name, name]),
    [null, t("add.other")],
  ];
  const pick = (name) => moved((typed.provider = name));
  const form = h(
    "form.sheet.stack",
    { onsubmit: action(alert, async () => play(await add())) },
    h("div", h("h1", t("add.title")), h("p.hint", t("add.hint"))),
    !onThisMachine() && location.protocol !== "https:" && h("p.notice", t("add.unencrypted")),
    field(t("add.provider"), select(providers, typed.provider, pick)),
    url,
    field(t("add.key"), key, keyHint),
    h(".row", h("button", { type: "button", onclick: list }, t("add.list")), listHint),
    field(t("add.model"), model),
    names,
    h(
      "details",
      { open: Boolean(typed.input || typed.output) },
      h("summary", t("add.price")),
      h(
        ".grid",
        ["input", "output"].map((name) =>
          field(t(`add.${name}`), box(name, { inputmode: "decimal" })),
        ),
      ),
    ),
    alert,
    h(
      ".row",
      button(t("add.test"), async () => test(await add())),
      h("button.primary", t("add.play")),
    ),
    findings,
  );
  draw();
  page.show(h(".page.stack.adding", form, offers));
}

const diagnosis = ({ model, findings, can_play: fit, verdict }) =>
  h(
    ".stack.tight",
    { role: "status" },
    h(fit ? "p.notice" : "p.alert", h("b", model), " · ", verdict),
    h(
      "table.findings",
      findings.map(({ status, topic, text }) =>
        h(
          "tr",
          h("td", tag(t(`add.${status}`), TONES[status])),
          h("th", { scope: "row" }, topic),
          h("td", text),
        ),
      ),
    ),
  );
