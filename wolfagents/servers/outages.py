"""What follows a call that has failed for good: a pause, a fallback move, or the game's stop."""

import random
from dataclasses import dataclass

from wolfagents.engine import quote
from wolfagents.errors import EndpointError
from wolfagents.servers.failure import CallFailed
from wolfagents.settings import Destination

QUICK = ("rate_limited", "server_error", "connection", "unreachable", "broken_reply")
DOWN_AFTER = 3  # turns in a row with no usable reply
FATAL = ("key", "credit", "region", "model", "tools", "parser", "unreachable")
_THIS_PROMPT_ONLY = ("content_filter", "moderated", "no_answer")
_PAUSES = (2, 4, 8, 16, 30, 30)  # seconds; together they outlast a limit per minute
_RANKED_TRIES, _RANKED_TRIES_IF_LIMITED = DOWN_AFTER, 30


@dataclass
class Availability:
    """Of one model on one server. Tells one that is down from one that stumbles."""

    answers: int = 0
    lost_turns: int = 0

    def answered(self) -> None:
        self.answers, self.lost_turns = self.answers + 1, 0


class OutageWatch:
    """Follows one turn's failures."""

    def __init__(self, availability: Availability, to: Destination, *, ranked: bool) -> None:
        """In a `ranked` game a random move would count, so any failed turn is put again."""
        self._now, self._to, self._ranked = availability, to, ranked
        self._before, self._times = Availability(**vars(availability)), 0

    def pause_after(self, failure: CallFailed) -> float | None:
        """Seconds until the turn is put again, or None to fall back. Raises to stop the game."""
        if failure.cause in FATAL:
            raise stop(self._to, failure)
        limited = failure.cause == "rate_limited"
        most = self._ranked * (_RANKED_TRIES_IF_LIMITED if limited else _RANKED_TRIES)
        if failure.cause in _THIS_PROMPT_ONLY:
            return None
        if limited and failure.retry_after is None:
            most = max(most, len(_PAUSES))
            if self._times >= most:
                raise stop(self._to, failure)
        else:
            self._count_lost_turn(failure)
        if self._times >= most:
            return None
        self._times += 1
        return jittered(_PAUSES[min(self._times, len(_PAUSES)) - 1])

    def _count_lost_turn(self, failure: CallFailed) -> None:
        now = self._now
        if now.answers == self._before.answers:  # simultaneous turns count once
            now.lost_turns = max(now.lost_turns, self._before.lost_turns + 1)
        if now.lost_turns >= DOWN_AFTER:
            now.lost_turns = 0  # for whoever resumes
            raise stop(self._to, failure)
        self._before = Availability(**vars(now))


def jittered(seconds: float) -> float:
    """So that calls which failed together don't come back together."""
    return seconds * random.SystemRandom().uniform(0.75, 1)


def stop(to: Destination, failure: CallFailed) -> EndpointError:
    """The error that stops a game: the provider's own reason, then what to change."""
    url, key = to.base_url, to.key_variable
    slow = f"check the server at {url}, or raise --timeout"
    elsewhere = f"set providers.{to.provider_name}.base_url to your region's server"
    advice = {
        "key": f"set {key} to a key that may use this model at {url}; some work in one region only"
        if key
        else f"no key was sent to {url}; name its variable with api_key_env",
        "credit": f"add credit to the account behind {key or 'it'}",
        "region": f"it isn't offered in this region; choose another model, or {elsewhere}",
        "model": f"check the model's name, and that the API is at {url}",
        "tools": "choose a model that can call tools",
        "parser": "start vLLM with --enable-auto-tool-choice and --tool-call-parser",
        "unreachable": f"start the server at {url}, or correct --base-url",
        "rate_limited": f"wait, or set a lower providers.{to.provider_name}.concurrency",
        "length": "its replies are cut off; raise max_tokens, or make it think less in extra_body",
        "too_long": "give it a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH) or token limit",
        "timed_out": slow,
        "out_of_time": slow,
    }.get(failure.cause, f"check the server at {url}")
    if failure.cause == "model" and to.similar_agent:
        advice = f"if you meant the agent {to.similar_agent}, correct its name; if not, {advice}"
    if not url:
        advice = "check your player's code and its model, or raise its timeout"
    reason = quote(failure.detail[:400] or failure.cause.replace("_", " "))
    error = EndpointError(f"Can't use {to.label} ({reason}): {advice}.", base_url=url)
    error.__cause__ = failure  # from which the page words it in its reader's language
    return error
