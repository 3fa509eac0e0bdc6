// The frame around every page, and the router. Addresses look like #/game/ID/traces/SPAN?view=P2.

import { fill, h, icon } from "./dom.js";
import { lang, t, useLanguage } from "./texts.js";

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/**
 * `open(parts, query)` returns [key, draw]. While the key stays the same the page stays too, and
 * only hears of the new address through its `route`.
 */
export function shell(parent, { open, links = [], onLanguage, onFail }) {
  const header = h("header.top");
  const offline = h("p.offline", { role: "status", hidden: true });
  const main = h("main");
  const app = h(".site", header, offline, main);
  let current = null;

  function leave() {
    current?.abort.abort();
    current = null;
  }

  function switchLanguage() {
    useLanguage(lang === "en" ? "zh" : "en");
    onLanguage?.(lang);
    leave();
    route();
  }

  function drawHeader(section) {
    fill(
      header,
      h("a.brand", { href: "#/" }, icon("🐺"), h("span", "wolfagents")),
      h(
        "nav",
        links.map((name) =>
          h(
            "a",
            {
              href: `#/${name}`,
              "aria-current": name === section && "page",
            },
            t(`nav.${name}`),
          ),
        ),
      ),
      h("button.quiet", { onclick: switchLanguage }, t("other_language")),
    );
    header.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function newPage(key) {
    const abort = new AbortController();
    const whileOpen =
      (run) =>
      (...args) =>
        abort.signal.aborted || run(...args);
    const page = {
      key,
      abort,
      signal: abort.signal,
      show: whileOpen((...children) => fill(main, children)),
      night: whileOpen((dark) => app.classList.toggle("night", dark)),
      title: whileOpen((text) => {
        document.title = text ? `${text} · wolfagents` : "wolfagents";
      }),
      connected: whileOpen((up) => {
        fill(offline, t("reconnecting")).hidden = up;
      }),
      reload: whileOpen(() => {
        leave();
        route();
      }),
      fail(error) {
        page.show(onFail?.(error, page) ?? h(".sheet.narrow", h("p.alert", error.message)));
        page.night(false);
        error.over?.then(page.reload);
      },
      everySecond(run) {
        const timer = setInterval(run, 1000);
        abort.signal.addEventListener("abort", () => clearInterval(timer));
      },
    };
    return page;
  }

  function route() {
    const [path, search] = location.hash.slice(2).split("?");
    const parts = path.split("/").map(decoded);
    const [key, draw] = open(parts, new URLSearchParams(search));
    if (current?.key === key) return current.route?.(parts);
    leave();
    const page = (current = newPage(key));
    drawHeader(parts[0] || links[0]);
    page.show();
    page.night(false);
    page.title();
    page.connected(true);
    window.scrollTo(0, 0);
    draw(page).then(() => page.route?.(parts), page.fail);
  }

  parent.append(app);
  addEventListener("hashchange", route);
  route();
}
