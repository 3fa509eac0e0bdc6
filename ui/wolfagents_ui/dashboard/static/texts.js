// The page's own words. A game's words come from the server, in that game's language.

let catalog = {};
export let lang = "en";

export function useTexts(texts, language) {
  catalog = texts;
  useLanguage(language);
}

export function useLanguage(language) {
  lang = language in catalog ? language : "en";
  document.documentElement.lang = lang;
}

export const t = (key, data = {}) =>
  catalog[lang][key].replace(/{{ (\w+) }}/g, (_, name) => data[name]);

/** A text if there is one for this name, else the name itself. */
export const named = (group, name) => catalog[lang][`${group}.${name}`] ?? name;

export const percent = (fraction) => `${Math.round(fraction * 100)}%`;

export const duration = (ms) =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;

export const date = (seconds) =>
  new Date(seconds * 1000).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });

export const clock = (ms) => new Date(ms).toLocaleTimeString(lang, { hour12: false });
