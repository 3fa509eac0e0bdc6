// One turn in full: each model call with its exact request and reply, and what came of it.

import { action, alertLine, h, icon, redraw, tag } from "./dom.js";
import { duration, named, t } from "./texts.js";
import { kindOf, outcomeTags, own, pairs, parsed } from "./values.js";

const BODIES = ["wolfagents.request", "wolfagents.reply", "gen_ai.output.messages"];

/** A turn goes by its tool's label and a guardrail by its mode's. Any other has its span's name. */
export function titleOf(table, span) {
  if (kindOf(span) === "invoke_agent") return table.label("tools", own(span, "tools")[0]);
  const mode = kindOf(span) === "guardrail" && table.about.modes[own(span, "mode")];
  return mode ? t("traces.guardrail", { mode }) : span.name;
}

export function spanDetail(element, table, { spans, error }, chosen) {
  redraw(element, [spans, error?.message, chosen], () => {
    if (error) return h("p.alert", error.message);
    const [first, ...parts] = spans;
    return [
      head(table, first, parts),
      parts.map((span) =>
        h(
          `article.part.${span.id === chosen ? "chosen" : "other"}`,
          { "data-span": span.id },
          (PARTS[kindOf(span)] ?? PARTS.guardrail)(span, table),
          attributes(span),
        ),
      ),
    ];
  });
}

function head(table, span, parts) {
  const seat = own(span, "seat");
  const role = table.about.players[seat]?.role;
  const calls = parts.filter((part) => kindOf(part) === "chat");
  const alert = alertLine();
  const copy = action(alert, async (event) => {
    const button = event.currentTarget;
    await navigator.clipboard.writeText(location.href);
    button.textContent = t("copied");
  });
  return h(
    "article.part",
    h(
      ".row",
      h(
        "h2",
        role
          ? [table.chip(seat), " ", icon(role.icon), ` ${role.name} · ${titleOf(table, span)}`]
          : span.name,
      ),
      h("span.push"),
      navigator.clipboard && h("button", { onclick: copy }, t("copy_link")),
      role &&
        table.owner &&
        own(span, "source") !== "forced" && [
          h("a.button", { href: table.href("lab", own(span, "step"), seat) }, t("tabs.lab")),
          h("a.button", { href: table.href("forks", own(span, "step"), seat) }, t("forks.here")),
        ],
    ),
    alert,
    stats({
      latency: latency(span),
      calls: role && calls.length,
      retries: role && Math.max(calls.length - 1, 0),
      source: own(span, "source") && named("sources", own(span, "source")),
    }),
    attributes(span, !role),
  );
}

const PARTS = {
  chat(span, table) {
    const usage = (name) => span.attributes[`gen_ai.usage.${name}`];
    const [request, reply, output] = BODIES.map((name) => span.attributes[name]);
    const sent = parsed(request);
    const answer = parsed(output)?.[0];
    return [
      h(
        "h3.row",
        t("traces.call", { number: own(span, "call") }),
        h("span.hint", named("models", span.attributes["gen_ai.request.model"])),
        own(span, "injected") && tag(t("injected"), "warn"),
        span.error && tag(table.label("causes", span.error), "bad"),
        own(span, "prompt_cut") && tag(t("traces.prompt_cut"), "bad"),
      ),
      stats({
        latency: latency(span),
        input: usage("input_tokens") ?? "–",
        cached: usage("cache_read.input_tokens") ?? "–",
        output: usage("output_tokens") ?? "–",
        temperature: span.attributes["gen_ai.request.temperature"],
      }),
      h("h4", t("traces.request")),
      sent && messages(sent).map(message),
      request !== undefined && raw(t("traces.raw_request"), request),
      (answer || reply !== undefined) && h("h4", t("traces.reply")),
      answer && answered(answer),
      reply !== undefined && (answer ? raw(t("traces.raw_reply"), reply) : h("pre", reply)),
    ];
  },
  execute_tool: (span) => [
    h("h3.row", h("code", span.attributes["gen_ai.tool.name"]), outcomeTags(span)),
    pairs(span.attributes["gen_ai.tool.call.arguments"]),
    h("p.words", `→ ${span.attributes["gen_ai.tool.call.result"] ?? "…"}`),
  ],
  guardrail: (span, table) =>
    h(
      "h3.row",
      icon("🛡"),
      table.about.modes[own(span, "mode")] ?? span.name,
      h(
        "span.hint",
        t("story.guard", {
          cause: table.label("causes", own(span, "cause")),
          outcome: table.label("outcomes", own(span, "outcome")),
        }),
      ),
      own(span, "injected") && tag(t("injected"), "warn"),
    ),
};

/** A Chat Completions request has `messages`; a Responses one has `instructions` and `input`. */
const messages = (sent) =>
  sent.messages ?? [{ role: "system", content: sent.instructions }, ...(sent.input ?? [])];

const call = ({ name, arguments: args }) => `${name}(${args})`;

const said = (role, texts) =>
  h(".message", h("b", role), h("pre", texts.filter(Boolean).join("\n\n")));

function message({ role, content, output, reasoning_content, tool_calls = [], ...item }) {
  const text = Array.isArray(content) ? content.map((part) => part.text).join("") : content;
  const calls = item.name ? [item] : tool_calls.map((each) => each.function);
  const speaker = role ?? (item.name ? "assistant" : "tool");
  return said(speaker, [reasoning_content, text, output, ...calls.map(call)]);
}

const answered = ({ role, parts }) =>
  said(
    role,
    parts.map((part) => (part.type === "tool_call" ? call(part) : part.content)),
  );

const raw = (label, text) => h("details.raw", h("summary", label), h("pre", text));

const latency = (span) => (span.end ? duration(span.end - span.start) : "…");

const stats = (values) =>
  h(
    "dl.stats",
    Object.entries(values).map(
      ([name, value]) =>
        value !== undefined && h("div", h("dt", t(`traces.${name}`)), h("dd", value)),
    ),
  );

function attributes(span, open = false) {
  const light = Object.entries(span.attributes).filter(([name]) => !BODIES.includes(name));
  return h(
    "details.raw",
    { open },
    h("summary", t("traces.attributes")),
    pairs({ span_id: span.id, ...Object.fromEntries(light) }),
  );
}
