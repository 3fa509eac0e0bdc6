// What the browser keeps. Never a model's key.

/** Between visits: the language, the token and links. */
export const memory = {
  get: (key) => localStorage.getItem(`wolfagents.${key}`),
  set: (key, value) => localStorage.setItem(`wolfagents.${key}`, value),
};

/**
 * What has been typed or chosen in this tab. It outlasts a reload, Back and a switch of language.
 * Assigning to a property saves it, so replace a list or an object rather than change it.
 */
export function kept(key, initial) {
  const name = `wolfagents.${key}`;
  return new Proxy(
    { ...initial, ...JSON.parse(sessionStorage.getItem(name)) },
    {
      set(state, property, value) {
        state[property] = value;
        sessionStorage.setItem(name, JSON.stringify(state));
        return true;
      },
    },
  );
}
