// Dictates into a text box. Nothing is sent as a move until the person has read it and confirmed.

import { ask } from "./api.js";
import { action, alertLine, fill, h, icon, onThisMachine } from "./dom.js";
import { kept } from "./memory.js";
import { t } from "./texts.js";

const TAGS = { en: "en-US", zh: "zh-CN" };
const RATE = 16_000;
const LONGEST = 90; // seconds; at this rate that is just under the server's limit on a request
const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

/** `words` is the box. A way to dictate says where audio `leaves` for, if it does. */
export function dictation(words, { lang, voices }, link) {
  const agreed = kept("dictation", { to: null });
  const [alert, warning] = [alertLine(), h("div")];
  const button = h("button", { type: "button", onclick: () => (finish ? finish() : begin()) });
  let finish = null;

  function label(key) {
    button.className = `dictate ${key}`;
    fill(button, icon("🎙"), h("span", t(`dictation.${key}`)));
  }

  function write(text) {
    const gap = words.value && lang !== "zh" ? " " : "";
    words.value = (words.value.trimEnd() + gap + text.trim()).slice(0, words.maxLength);
    words.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const begin = action(alert, async () => {
    if (!window.isSecureContext) throw new Error(t("dictation.insecure"));
    const way = voices.dictation ? byServer(voices.dictation, link) : await byBrowser(TAGS[lang]);
    if (way.leaves && agreed.to !== way.leaves) return warn(way.leaves);
    const finished = new Promise((done) => {
      const watching = setInterval(() => words.isConnected || finish(), 300); // the turn has ended
      finish = () => done(clearInterval(watching), label("working"));
    });
    label("stop");
    await way.listen(finished, write, words).finally(() => {
      finish();
      finish = null;
      label("start");
    });
    words.focus();
  });

  function warn(where) {
    const answer = (key, agrees) => {
      function onclick() {
        fill(warning);
        if (!agrees) return;
        agreed.to = where;
        begin();
      }
      return h("button", { type: "button", onclick }, t(`dictation.${key}`));
    };
    const answers = h(".row", answer("agree", true), answer("cancel", false));
    fill(warning, h(".notice.stack.tight", { role: "alert" }, where, answers));
    warning.scrollIntoView({ block: "nearest" });
  }

  label("start");
  return [button, warning, alert];
}

async function byBrowser(tag) {
  if (!Recognition) throw new Error(t("dictation.none"));
  const options = { langs: [tag], processLocally: true };
  const local = (await Recognition.available?.(options).catch(() => {})) === "available";
  const listen = (finished, write) =>
    new Promise((done, fail) => {
      const heard = Object.assign(new Recognition(), {
        lang: tag,
        continuous: true,
        processLocally: local,
        onresult: ({ results, resultIndex }) =>
          [...results].slice(resultIndex).forEach(([best]) => write(best.transcript)),
        onerror: ({ error }) => fail(new Error(t(`dictation.${REASONS[error] ?? "failed"}`))),
        onend: done,
      });
      heard.start();
      finished.then(() => heard.stop());
    });
  return { leaves: !local && t("dictation.to_vendor"), listen };
}

const REASONS = {
  "not-allowed": "no_microphone",
  "audio-capture": "no_microphone",
  "no-speech": "silence",
};

function byServer({ local, name }, link) {
  async function listen(finished, write, words) {
    const recording = await record(finished);
    if (!words.isConnected) return;
    const { text } = await ask("transcribe", { audio: await asWav(recording) }, link);
    if (!text) throw new Error(t("dictation.silence"));
    write(text);
  }
  const beyond =
    name === "custom" ? t("dictation.to_server") : t("dictation.to_provider", { name });
  return { leaves: local ? !onThisMachine() && t("dictation.to_host") : beyond, listen };
}

async function record(finished) {
  const microphone = await navigator.mediaDevices
    .getUserMedia({ audio: true })
    .catch(() => Promise.reject(new Error(t("dictation.no_microphone"))));
  const recorder = new MediaRecorder(microphone);
  const recorded = new Promise((done) => (recorder.ondataavailable = ({ data }) => done(data)));
  recorder.start();
  await Promise.race([finished, new Promise((done) => setTimeout(done, LONGEST * 1000))]);
  recorder.stop();
  microphone.getTracks().forEach((track) => track.stop());
  return recorded;
}

/** As base64. Each browser records in a format of its own, and every speech server reads WAV. */
async function asWav(recording) {
  const sound = await new OfflineAudioContext(1, 1, RATE)
    .decodeAudioData(await recording.arrayBuffer())
    .catch(() => Promise.reject(new Error(t("dictation.silence"))));
  const levels = sound.getChannelData(0).subarray(0, LONGEST * RATE);
  const samples = Int16Array.from(levels, (level) => 32767 * Math.max(-1, Math.min(1, level)));
  const [u16, u32] = [Uint16Array, Uint32Array].map(
    (kind) =>
      (...numbers) =>
        kind.from(numbers),
  );
  const format = ["fmt ", u32(16), u16(1, 1), u32(RATE, 2 * RATE), u16(2, 16)]; // 16-bit mono PCM
  const size = samples.byteLength;
  const wav = new Blob(["RIFF", u32(36 + size), "WAVE", ...format, "data", u32(size), samples]);
  const reader = new FileReader();
  await new Promise((done) => Object.assign(reader, { onload: done }).readAsDataURL(wav));
  return reader.result.split(",")[1];
}
