"""Errors as a visitor should read them: in their language, and about the page's own controls."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wolfagents.engine import Lang, Texts, quote
from wolfagents.errors import EndpointError
from wolfagents.servers import CallFailed
from wolfagents.store import GameRow, Store
from wolfagents_ui.dashboard import Refusal, site_texts

_SEAT_FIELDS = ("speaker", "teammates", "saved_target")


def refusal(error: Exception, lang: Lang) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, EndpointError) and isinstance(failure := error.__cause__, CallFailed):
        return unusable(str(error.base_url), failure.cause, failure.detail)
    if not isinstance(error, ValidationError):
        return Refusal("because", why=str(error))
    texts, first = site_texts(lang), error.errors()[0]
    name = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "")[:40]
    if name in _SEAT_FIELDS:
        first["type"] = "seat"
    return bad_input(texts.entries.get(f"fields.{name}", name), first, texts)


def bad_input(label: str, problem: ErrorDetails, texts: Texts) -> Refusal:
    """`texts` may word a game's own `flaws`. The value is never quoted: it might be a key."""
    kind, data, own = problem["type"], problem.get("ctx", {}), site_texts(texts.lang)
    if f"flaws.{kind}" in texts:
        why = texts(f"flaws.{kind}", **data)
    elif kind == "value_error" and "error" in data:  # a validator's own sentence
        why = str(data["error"])
    else:
        why = own(f"flaws.{kind}" if f"flaws.{kind}" in own else "flaws.other", **data)
    return Refusal("bad_input", field=label, why=why.rstrip(".。"))


def unusable(model: str, cause: str, detail: str) -> Refusal:
    """A model's server has failed for good. `detail` is the server's own reason."""
    return Refusal("unusable", model=model, cause=cause, said=detail and quote(detail[:400]))


def why_stopped(store: Store, game: GameRow, lang: Lang) -> str:
    """The stored reason is in English, and names flags. The last failed call has the cause."""
    failed = [
        span.attributes
        for span in (store.spans(game.id) if game.failed_server else ())
        if span.name.startswith("chat ") and span.error not in (None, "CancelledError")
    ]
    if not failed:
        return Refusal("because", why=game.error).worded(lang)
    call = failed[-1]
    model = f"{call['gen_ai.request.model']} ({game.failed_server})"
    return unusable(model, call["error.type"], call.get("wolfagents.detail", "")).worded(lang)
