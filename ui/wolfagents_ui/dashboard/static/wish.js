// What the launch form holds.

import { kept } from "./memory.js";

/** As this tab left it, less what the server no longer offers. `gone` names such models. */
export function keptWish({ game, games, faults, models }) {
  const fresh = { game, options: {}, roles: {} };
  const wish = kept("wish", {
    ...fresh,
    humans: [],
    faults,
    lang: null, // the page's
    model: null, // as configured
    seed: "",
    speed: null,
    unfolded: false,
  });
  if (!games.some(({ name }) => name === wish.game)) Object.assign(wish, fresh);
  const named = new Set([wish.model, ...Object.values(wish.roles)]);
  const gone = [...named].filter((model) => model && !models.includes(model));
  if (gone.includes(wish.model)) wish.model = null;
  wish.roles = Object.fromEntries(
    Object.entries(wish.roles).filter(([, model]) => !gone.includes(model)),
  );
  return { wish, gone };
}
