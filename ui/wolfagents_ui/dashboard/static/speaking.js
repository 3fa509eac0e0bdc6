// Two ways to say a line: the browser's own voices, or a speech server's.

import { t } from "./texts.js";

// macOS lists sound effects among its voices.
const NOVELTIES =
  /^(albert|bad news|bahh|bells|boing|bubbles|cellos|good news|jester|organ|superstar|trinoids|whisper|wobble|zarvox)\b/i;
const TAGS = { en: /^en(\b|_)/i, zh: /^(cmn|zh(?![-_](hk|yue)))(\b|_)/i };

/** Up and down by turns, further each time: for seats that have to share a voice. */
const shifted = (sharing, step) => 1 + (sharing % 2 ? 1 : -1) * Math.ceil(sharing / 2) * step;

const aborted = (signal) => new Promise((done) => signal.addEventListener("abort", done));

/** Only voices that run on this device. The others send the text to the browser's maker. */
async function localVoices(lang) {
  const synthesis = window.speechSynthesis;
  if (synthesis && !synthesis.getVoices().length) {
    await new Promise((done) => {
      synthesis.addEventListener("voiceschanged", done, { once: true });
      setTimeout(done, 3000);
    });
  }
  const voices = (synthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && TAGS[lang].test(voice.lang) && !NOVELTIES.test(voice.name),
  );
  if (!voices.length) throw new Error(t("voices.none", { language: t(`voices.${lang}`) }));
  return voices;
}

export function browserSpeaker({ about, lines }) {
  let voices = null;
  return async (index, signal) => {
    voices ??= await localVoices(about.lang);
    if (signal.aborted) return;
    const { kind, seat, words, text } = lines[index];
    const number = kind === "speech" ? about.seats.indexOf(seat) + 1 : 0;
    const voice = voices[number % voices.length];
    const utterance = Object.assign(new SpeechSynthesisUtterance(number ? words : text), {
      voice,
      lang: voice.lang,
      pitch: shifted(Math.floor(number / voices.length), voices.length > 2 ? 0.25 : 0.1),
    });
    const ended = new Promise((done, fail) => {
      utterance.onend = done;
      utterance.onerror = ({ error }) =>
        ["canceled", "interrupted"].includes(error)
          ? done()
          : fail(failure(error === "not-allowed"));
      setTimeout(done, 10_000 + 400 * utterance.text.length); // some engines never say so
    });
    speechSynthesis.speak(utterance);
    await Promise.race([ended, aborted(signal)]).finally(() => speechSynthesis.cancel());
  };
}

/** `next` is the line that will be said after this one, so that its audio is ready by then. */
export function serverSpeaker({ view }, source) {
  const clipOf = (line) => ({ line, clip: source.ask("speak", { view, line }) });
  let ahead = null;
  return async (index, signal, next) => {
    const { audio, sharing } = await (ahead?.line === index ? ahead : clipOf(index)).clip;
    if (signal.aborted) return;
    ahead = next === undefined ? null : clipOf(next);
    ahead?.clip.catch(() => (ahead = null));
    const player = Object.assign(new Audio(audio), {
      preservesPitch: false,
      playbackRate: shifted(sharing, 0.06),
    });
    const ended = new Promise((done, fail) => {
      player.onended = done;
      player.play().catch((error) => fail(failure(error.name === "NotAllowedError")));
      player.onerror = () => fail(failure(false));
    });
    await Promise.race([ended, aborted(signal)]).finally(() => player.pause());
  };
}

const failure = (needsClick) => new Error(t(needsClick ? "voices.needs_click" : "voices.failed"));
