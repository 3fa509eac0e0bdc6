"""Reading a game aloud, and dictation."""

from base64 import b64encode

from pydantic import Base64Bytes

from wolfagents_ui.dashboard import Json, Refusal
from wolfagents_ui.dashboard.api import Count, endpoint
from wolfagents_ui.dashboard.launch import Text
from wolfagents_ui.dashboard.room import Room
from wolfagents_ui.dashboard.site import Visitor


@endpoint(guests=True)
async def speak(visitor: Visitor, game: Text, view: Text, line: Count) -> Json:
    """A line as audio. It is named by number, so nothing can be said that the view lacks."""
    room = _room(visitor, game, view)
    if line >= len(lines := room.lines(view)):
        raise Refusal("not_now")
    speech, said = visitor.site.speech, lines[line]
    seat = said["seat"] if said["kind"] == "speech" else None
    voice, sharing = speech.voice([None, *room.game.setup.seats].index(seat))
    kind, audio = await speech.say(said["words"] if seat else said["text"], voice)
    return {"audio": f"data:{kind};base64,{b64encode(audio).decode()}", "sharing": sharing}


@endpoint()
async def listening(visitor: Visitor, game: Text, view: Text, heard: Count | None) -> Json:
    """Have the game wait while this view has more lines than were `heard`. None lets it go.

    Not with friends, who could tell from a wait that the host had been told something.
    """
    room = _room(visitor, game, view)
    if (pacer := visitor.site.host.pacer(room.id)) and len(room.game.setup.people) <= 1:
        pacer.wait_for(lambda: heard is not None and heard < len(room.lines(view)))
    return {}


@endpoint(guests=True)
async def transcribe(visitor: Visitor, audio: Base64Bytes) -> Json:
    """A WAV recording as text, for someone whose turn it is. It isn't stored."""
    site, link = visitor.site, visitor.link()
    person = site.host.person(link.game_id, link.seat)
    if not (person and person.pending):
        raise Refusal("not_now")
    return {"text": await site.speech.transcribe(audio, person.texts.lang)}


def _room(visitor: Visitor, game: str, view: str) -> Room:
    if visitor.sits_at(game, view):
        return visitor.site.room(game)
    row = visitor.game(game)
    visitor.view(row, view or "none")
    return visitor.site.room(row.id)
