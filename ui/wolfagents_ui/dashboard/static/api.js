// Talks to the server. Tokens travel in headers, so they reach no log and no other site.

import { h } from "./dom.js";
import { lang, t } from "./texts.js";

const POLL_MS = 350;

/** What this browser keeps between visits: its language, its token and its links. */
export const memory = {
  get: (key) => localStorage.getItem(`wolfagents.${key}`),
  set: (key, value) => localStorage.setItem(`wolfagents.${key}`, value),
};

async function send(path, { body, link } = {}) {
  const headers = { "x-lang": lang, "content-type": "application/json" };
  const token = memory.get("token");
  if (token) headers.authorization = `Bearer ${encodeURIComponent(token)}`;
  if (link) headers["x-link"] = encodeURIComponent(link);
  const method = body ? "POST" : "GET";
  const signal = AbortSignal.timeout(30_000);
  const response = await fetch(`/_api${path}`, {
    method,
    headers,
    signal,
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Error(t("offline"))));
  if (response.ok) return response;
  const said = await response.json().catch(() => ({ message: t("server_failed") }));
  throw Object.assign(new Error(said.message), { refusal: said.refusal });
}

export const get = async (path, link) => (await send(path, { link })).json();

export const post = async (path, body, link) => (await send(path, { body, link })).json();

export async function download(path, name, link) {
  const href = URL.createObjectURL(await (await send(path, { link })).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Calls `ask` until it returns false or the page is left. A lost connection is tried again. */
export async function poll(page, ask, ms = POLL_MS) {
  while (!page.signal.aborted) {
    try {
      const goOn = await ask();
      page.connected(true);
      if (goOn === false) return;
    } catch (error) {
      if (error.refusal) return page.fail(error);
      console.warn(error);
      page.connected(false);
    }
    await new Promise((done) => setTimeout(done, ms));
  }
}

/** A stored game, as game.js reads it. replay.js has the same for an exported one. */
export function liveSource(id) {
  const link = memory.get(`seat.${id}`);
  const base = `/games/${encodeURIComponent(id)}`;
  return {
    id,
    live: true,
    get: (path) => get(base + path, link),
    post: (path, body) => post(base + path, body),
    news: (view, after) => get(`${base}?${new URLSearchParams({ view, after })}`, link),
    spans: (after) => get(`${base}/spans?after=${after}`, link),
    span: (span) => get(`${base}/spans/${encodeURIComponent(span)}`, link),
    download: (kind) => download(`${base}/export.${kind}`, `wolfagents-${id}.${kind}`, link),
  };
}
