// One turn in full: each model call with its exact request and reply, and what came of it.

import { action, alertLine, h, icon, redraw, tag } from "./dom.js";
import { duration, named, t } from "./texts.js";
import { kindOf, outcomeTags, own, pairs, parsed, plain } from "./values.js";

const BODIES = ["wolfagents.request", "wolfagents.reply"];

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
          ? [table.chip(seat), " ", icon(role.icon), ` ${role.name} · ${own(span, "ask")}`]
          : span.name,
      ),
      h("span.push"),
      navigator.clipboard && h("button", { onclick: copy }, t("copy_link")),
      role &&
        "controls" in table.state &&
        h("a.button", { href: table.href("forks", own(span, "step"), seat) }, t("forks.here")),
    ),
    alert,
    stats({
      latency: latency(span),
      calls: role && calls.length,
      retries: role && Math.max(calls.length - 1, 0),
      source: own(span, "source") && t(`sources.${own(span, "source")}`),
    }),
    attributes(span, !role),
  );
}

const PARTS = {
  chat(span) {
    const usage = (name) => span.attributes[`gen_ai.usage.${name}`];
    const [request, reply] = BODIES.map((name) => span.attributes[name]);
    const sent = parsed(request);
    const answer = parsed(reply)?.choices?.[0]?.message;
    return [
      h(
        "h3.row",
        t("traces.call", { number: own(span, "call") }),
        h("span.hint", named("models", span.attributes["gen_ai.request.model"])),
        own(span, "injected") && tag(t("injected"), "warn"),
        span.error && tag(span.error, "bad"),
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
      sent?.messages.map(message),
      raw(t("traces.raw_request"), request),
      reply !== undefined && [
        h("h4", t("traces.reply")),
        answer ? [message(answer), raw(t("traces.raw_reply"), reply)] : h("pre", reply),
      ],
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
      h("span.hint", `${own(span, "cause")} → ${own(span, "outcome")}`),
      own(span, "injected") && tag(t("injected"), "warn"),
    ),
};

/** A server may answer with anything, so no part of a message is taken for granted. */
function message({ role = "assistant", content, reasoning_content, reasoning, tool_calls }) {
  const calls = Array.isArray(tool_calls) ? tool_calls : [];
  const said = [reasoning_content ?? reasoning, content].filter(Boolean).map(plain);
  const called = calls.map(
    (call) => `${plain(call?.function?.name)}(${plain(call?.function?.arguments)})`,
  );
  return h(".message", h("b", plain(role)), h("pre", [...said, ...called].join("\n\n")));
}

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
