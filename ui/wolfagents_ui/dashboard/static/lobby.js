// The host's page for a game with friends: a link for each, who has joined, and Start.

import { get, memory, poll, post } from "./api.js";
import { action, alertLine, h, icon, redraw, tag } from "./dom.js";
import { t } from "./texts.js";

export async function lobbyPage(page, link) {
  const { about, people } = await get("/lobby", link);
  memory.set(`lobby.${about.id}`, link);
  const alert = alertLine();
  const marks = people.map(() => h("span", { role: "status" }));
  const footer = h(".row");
  const local = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  const start = action(alert, async () => {
    await post(`/games/${about.id}/control`, { action: "resume" });
    location.hash = `#/seat/${people[0].token}`;
  });

  page.show(
    h(
      ".page",
      h(
        "section.sheet.narrow.stack",
        h("div", h("h1", t("lobby.title", about)), h("p.hint", t("lobby.hint"))),
        local && h("p.notice", t("lobby.local")),
        people.map((person, index) => invitation(person, index, marks[index])),
        alert,
        footer,
      ),
    ),
  );
  poll(
    page,
    async () => {
      const { state, people: now } = await get("/lobby", link);
      now.forEach(({ joined }, index) =>
        redraw(
          marks[index],
          joined,
          () => index > 0 && (joined ? tag(t("lobby.joined"), "good") : tag(t("lobby.not_joined"))),
        ),
      );
      redraw(footer, state.status, () =>
        state.status === "lobby"
          ? h("button.primary.big", { onclick: start }, t("lobby.start"))
          : h("a.button.primary", { href: `#/seat/${people[0].token}` }, t("game.back_to_seat")),
      );
    },
    700,
  );
}

function invitation({ token, role }, index, mark) {
  const name = index ? t("launch.friend", { number: index }) : t("launch.you");
  const address = `${location.origin}/#/seat/${token}`;
  const input = h("input", {
    readonly: true,
    value: address,
    "aria-label": name,
    onfocus: () => input.select(),
  });
  async function onclick({ currentTarget: button }) {
    await navigator.clipboard.writeText(address);
    button.textContent = t("copied");
  }
  return h(
    ".invitation",
    h(
      ".row",
      h("b", name),
      h("span.hint", role ? [icon(role.icon), " ", role.name] : t("launch.draw")),
      mark,
    ),
    // Browsers offer the clipboard on loopback and HTTPS only. Elsewhere a tap selects the link.
    h(".row", input, navigator.clipboard && h("button", { onclick }, t("copy_link"))),
  );
}
