// Talks to Gradio. Tokens travel in headers, so they reach no log and no other site.

import { h } from "./dom.js";
import { memory } from "./memory.js";
import { lang, t } from "./texts.js";

function headersFor(link) {
  const headers = { "x-lang": lang, "content-type": "application/json" };
  const token = memory.get("token");
  if (token) headers.authorization = `Bearer ${encodeURIComponent(token)}`;
  if (link) headers["x-link"] = encodeURIComponent(link);
  return headers;
}

const failed = ({ error, title }) =>
  Object.assign(new Error(error ?? t("server_failed")), { refusal: title });

/** Calls an endpoint. If the server is away, the error's `over` is a promise of its return. */
export async function ask(name, args = {}, link = null) {
  const response = await fetch(`/gradio_api/run/${name}`, {
    method: "POST",
    headers: headersFor(link),
    body: JSON.stringify({ data: [args] }),
  }).catch(() => Promise.reject(Object.assign(new Error(t("offline")), { over: serverIsBack() })));
  const answer = await response.json().catch(() => ({}));
  if (!response.ok || !answer.data) throw failed(answer);
  return answer.data[0];
}

const serverIsBack = () =>
  new Promise((back) => subscribe("alive", {}, null, ({ news }) => news && back()));

/**
 * Follows an endpoint that streams, until the page is left. Resolves once there is a `first`
 * message; `rest(take)` then hands over each later one, and `all(take)` the first too.
 */
export function follow(page, name, args = {}, link = null) {
  return new Promise((resolve, reject) => {
    if (page.signal.aborted) return;
    const unread = [];
    let take = (news) => unread.push(news);
    let fail = reject;
    const rest = (taker) => unread.splice(0).forEach((take = taker));
    const leave = subscribe(name, args, link, ({ news, failure, lost }) => {
      page.connected(!lost);
      if (failure) fail(failed(failure));
      if (!news) return;
      if (fail !== reject) return take(news);
      fail = page.fail;
      resolve({ first: news, rest, all: (taker) => [taker(news), rest(taker)] });
    });
    page.signal.addEventListener("abort", leave);
  });
}

const listeners = new Map();
let count = 0;
let port = null;

function subscribe(name, args, link, listener) {
  const id = ++count;
  port ??= connect();
  listeners.set(id, listener);
  port.postMessage({ id, name, args, headers: headersFor(link) });
  return () => listeners.delete(id) && port.postMessage({ id });
}

function connect() {
  const address = "/_static/queue.js";
  const worker = window.SharedWorker ? new SharedWorker(address).port : new Worker(address);
  worker.onmessage = ({ data }) => listeners.get(data.id)?.(data);
  addEventListener("pagehide", () => listeners.forEach((_, id) => worker.postMessage({ id })));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  return worker;
}

export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A stored game, as game.js reads it. replay.js has the same for an exported one. */
export function liveSource(page, id, link = memory.get(`seat.${id}`)) {
  const source = {
    id,
    live: true,
    ask: (name, args) => ask(name, { game: id, ...args }, link),
    follow: (name, args) => follow(page, name, { game: id, ...args }, link),
    async download(kind) {
      const { text } = await source.ask(`export_${kind}`);
      save(`wolfagents-${id}.${kind}`, text);
    },
  };
  return source;
}
