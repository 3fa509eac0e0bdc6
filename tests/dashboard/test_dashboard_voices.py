"""Reading aloud and dictating, in Chromium. Its own speech engines are stood in for."""

import io
import wave
from http.server import BaseHTTPRequestHandler

import pytest
from dashboard.browsing import press, sit_down
from dashboard.served import until
from mock_llm import MockLLM
from playwright.sync_api import expect

# Each utterance lasts until `finish()` is called, or with `hurry` no time at all.
ENGINES = """
window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
const voice = (name, lang, localService = true) => ({ name, lang, localService });
Object.assign(speechSynthesis, {
  getVoices: () => [
    voice("remote", "en-US", false), voice("remote", "zh-CN", false), voice("de", "de-DE"),
    voice("a", "en-US"), voice("b", "en-GB"), voice("c", "en_AU"),
  ],
  speak(utterance) {
    said.push([utterance.text, `${utterance.voice.name} ${utterance.pitch}`]);
    window.finish = utterance.onend;
    if (window.hurry) setTimeout(finish);
  },
  cancel() {},
});
window.SpeechRecognition = class {
  start() { window.listening = true; }
  stop() {
    this.onresult({ resultIndex: 0, results: [[{ transcript: "I am the sear" }]] });
    this.onend();
  }
};
"""


def aloud(lines):
    kinds = ("phase", "speech", "note", "out", "votes", "ending")
    return [line for line in lines if line["kind"] in kinds]


def test_each_seat_has_a_local_voice_and_the_game_waits_for_it(site, visit):
    game = site.ask("start", seed=3, speed=0.001)["id"]
    page = visit(f"{site.url}/#/game/{game}/watch?view=@public", script=ENGINES)
    with page.expect_response("**/listening"):
        press(page, "Voices")
    site.control(game, "speed", speed=0)
    page.wait_for_timeout(500)
    assert (len(page.evaluate("said")), site.store.decisions(game)) == (1, [])
    expect(page.locator(".story > :visible")).to_have_count(1)
    expect(page.locator(".status")).to_have_text("Live")

    page.evaluate("hurry = true; finish()")
    expect(page.locator(".ending")).to_be_visible()
    lines = aloud(site.ask("watch", game=game, view="@public")["lines"])
    said = until(lambda: len(all := page.evaluate("said")) == len(lines) and all)
    assert [text for text, _ in said] == [line.get("words", line["text"]) for line in lines]
    cast = {(line.get("seat"), voice) for line, (_, voice) in zip(lines, said, strict=True)}
    assert len(cast) == len(dict(cast)) == len({voice for _, voice in cast}) > 5
    assert {voice[0] for _, voice in cast} == {"a", "b", "c"}

    page.goto(f"{site.url}/#/game/{site.played(lang='zh')}")
    press(page, "Replay")
    expect(page.get_by_role("alert").first).to_contain_text("no voice of its own for Chinese")
    expect(page.get_by_role("button", name="Voices")).to_have_attribute("aria-pressed", "false")


def test_a_seat_hears_its_own_lines_and_is_warned_before_it_dictates(site, visit):
    page = visit(site.url, script=ENGINES + "window.hurry = true;")
    sit_down(page, "werewolf")
    press(page, "Voices")
    until(lambda: any("The werewolves are" in text for text, _ in page.evaluate("said")))
    page.get_by_label("Your words").fill("Listen.")
    press(page, "Dictate")
    expect(page.get_by_text("Your voice would leave this device")).to_be_visible()
    assert page.evaluate("window.listening") is None
    press(page, "Dictate anyway")
    press(page, "Listening. Press to finish")
    expect(page.get_by_label("Your words")).to_have_value("Listen. I am the sear")
    page.get_by_label("Your words").fill("Listen. I am the seer")
    page.locator(".turn .keys input").first.check()
    page.locator(".turn button.primary").click()
    until(lambda: "Listen. I am the seer" in [text for text, _ in page.evaluate("said")])
    assert not any("The check shows" in text for text, _ in page.evaluate("said"))


class _Speech(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.headers.append(dict(self.headers))
        audio = io.BytesIO()
        with wave.open(audio, "wb") as clip:
            clip.setparams((1, 2, 8000, 0, "NONE", ""))
            clip.writeframes(bytes(160))
        speaking = self.path == "/v1/audio/speech"
        self.send_response(200)
        self.send_header("Content-Type", "audio/wav" if speaking else "application/json")
        self.end_headers()
        self.wfile.write(audio.getvalue() if speaking else b'{"text": " Take P1. "}')

    def log_message(self, *_):
        pass


@pytest.fixture
def speech():
    with MockLLM() as server:
        server.RequestHandlerClass = _Speech
        yield server


def test_a_speech_server_reads_and_takes_dictation(serve, visit, speech, monkeypatch):
    monkeypatch.setenv("SPEECH_KEY", "for-speech")
    route = {"base_url": speech.url, "api_key_env": "SPEECH_KEY"}
    voices = ["mod", "one", "two"]
    site = serve(
        speech=route | {"model": "tts", "voices": voices}, dictation=route | {"model": "ear"}
    )
    page = visit(site.url)
    sit_down(page, "werewolf")
    press(page, "Voices")
    until(lambda: any(b'"Night 1' in body and b'"mod"' in body for body in speech.bodies))
    press(page, "Dictate")  # the server is on this machine, so there is no warning
    page.wait_for_timeout(700)
    press(page, "Listening. Press to finish")
    expect(page.get_by_label("Your words")).to_have_value("Take P1.")
    sent = next(body for body in speech.bodies if b"RIFF" in body)
    with wave.open(io.BytesIO(sent[sent.index(b"RIFF") :])) as recording:
        assert (recording.getframerate(), recording.getnchannels()) == (16_000, 1)
        assert recording.getnframes() > 0
    page.locator(".turn .keys input").first.check()
    page.locator(".turn button.primary").click()
    until(lambda: any(b'"Take P1."' in body and b'"mod"' not in body for body in speech.bodies))
    assert {sent["Authorization"] for sent in speech.headers} == {"Bearer for-speech"}

    game, link = site.store.games()[0], page.url.rpartition("/")[2]
    for view in {"@god", *game.setup.seats} - set(game.setup.people):
        assert site.refusal("speak", link, game=game.id, view=view, line=0) == "secret"
    assert speech.url not in page.evaluate("JSON.stringify(pushed)")
