"""The offline model at Adventure: stock tales, told as the dice fall, round the players' words."""

from collections.abc import Sequence
from random import Random
from typing import Any

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.events import View
from wolfagents.engine.game import Plan
from wolfagents.engine.texts import Texts
from wolfagents.engine.words import words
from wolfagents.games.adventure import echo
from wolfagents.games.adventure.checks import spoken_for
from wolfagents.games.adventure.story import APPROACHES, HEALTH, NEEDS, STORYTELLER


class Teller:
    def __init__(self, view: View, ask: Ask, texts: Texts, rng: Random, most_words: int) -> None:
        self.view, self.ask, self.texts, self.rng = view, ask, texts, rng
        self.most_words = most_words
        self.party = view.all("party")[0]
        self.quest = echo.gist(self.party["quest"], texts)  # the user's own, if any
        self.roll = view.last("rolled") or {"progress": 0}
        self.worlds: list[dict[str, Any]] = texts.entries["worlds"]

    def plan(self) -> Plan:
        move: Move = getattr(self, f"_{self.ask.prompt}")()
        data = self.roll | self.ask.data | move.args | {"goal": self.party["goal"]}
        return Plan(move, self.texts(f"offline.why.{move.tool}", **data), 0.7)

    # The storyteller

    def _keep_secret(self) -> Move:
        """That of the tale which has most in common with the quest."""
        asked = {word for word in words(self.party["quest"]) if len(word) > 3 or not word.isascii()}

        def fit(world: dict[str, Any]) -> tuple[int, float]:
            named = [world["place"], *(obstacle["name"] for obstacle in world["obstacles"])]
            return len(asked.intersection(words(" ".join(named)))), self.rng.random()

        return Move("keep_secret", {"text": max(self.worlds, key=fit)["secret"]})

    def _describe(self) -> Move:
        item = self.view.cards[self.ask.data["hero"]].facts["items"][0]
        return self._narrate(self._say("describe", trade=self._say("trades"), item=item))

    def _quest(self) -> Move:
        return self._narrate(self._say("own.quest" if self.quest else "quest"), self._say("ahead"))

    def _pick_speaker(self) -> Move:
        rolls = [roll["seat"] for roll in self.view.all("rolled")]
        return Move("pick_speaker", {"target": min(self.ask.targets, key=rolls.count)})

    def _hurt(self) -> Move:
        missed_by = NEEDS - self.roll["die"] - self.roll["bonus"]
        damage = min(self.ask.data["worst"], 1 + missed_by * 2 // 3)
        return Move("hurt", {"target": self.ask.targets[0], "damage": damage})

    def _give_item(self) -> Move:
        wounded = self.roll["health"] < HEALTH
        item = "potion" if wounded else self.rng.choice(["rope", "torch", "charm"])
        return Move("give_item", {"target": self.ask.targets[0], "item": item})

    def _continue(self) -> Move:
        events = [event.type for event in self.view.events]
        scene = events[len(events) - events[::-1].index("rolled") :]
        if not self.roll["success"]:
            fallen = self.view.cards[self.ask.data["hero"]].out
            harm = self._say("fallen" if fallen else "wounded")
            return self._narrate(self._echo(), harm, self._say("still"))
        find = self._say("find", **self.view.all("item_found")[-1]) if "item_found" in scene else ""
        truth = self._world["truth"] if "secret_found" in scene else ""
        passed = self._say("own.passed" if self.quest else "passed")
        return self._narrate(self._echo(), passed, truth, find, self._say("ahead"))

    def _close(self) -> Move:
        names = [
            self.party["names"][s] for s, c in self.view.cards.items() if c.facts and not c.out
        ]
        key = f"{'own.' if self.quest else ''}close.{self.ask.data['outcome']}"
        return self._narrate(self._echo(), self._say(key, names=names))

    def _echo(self) -> str:
        """How the hero's own attempt went, if it is the last thing said and no stock one."""
        last = (self.view.speeches or [{"speaker": STORYTELLER}])[-1]
        if last["speaker"] == STORYTELLER or self._stock_approach(last["text"]):
            return ""
        deed, how = echo.deed(last["text"], self.texts), "won" if self.roll["success"] else "lost"
        said = {"name": last["name"], "deed": deed, "words": echo.gist(last["text"], self.texts)}
        told = self._say(f"{'deed' if deed else 'words'}.{how}", **said)
        return "" if spoken_for(self.view, told, self.texts) else told

    # A hero

    def _declare(self) -> Move:
        return self._narrate(self._attempt(self._best_approach()))

    def _act(self) -> Move:
        wounded = self.view.cards[self.view.seat].facts["health"] <= HEALTH // 2
        stakes = (
            self.roll.get("success") is False or self.roll["progress"] + 1 >= self.party["goal"]
        )
        for item in self.ask.data["items"]:
            if wounded if item == "potion" else stakes:
                return Move("use_item", {"item": item})
        said = [s["text"] for s in self.view.speeches[-1:] if s["speaker"] == self.view.seat]
        approach = self._stock_approach("".join(said)) or self._best_approach()
        return Move("roll", {"approach": approach})

    def _best_approach(self) -> str:
        fitting: Sequence[str] = self._obstacle_heard.get("ways") or APPROACHES
        # What has just failed isn't tried again.
        fresh = [
            way for way in fitting if self.roll.get("success", True) or way != self.roll["approach"]
        ]
        return self.rng.choice(fresh or fitting)

    def _tell(self) -> Move:
        result = self._say("won" if self.roll["success"] else "lost")
        return self._narrate(self._attempt(self.roll["approach"]), result)

    def _attempt(self, approach: str) -> str:
        obstacle = self._obstacle_heard.get("name") or self.texts("offline.something")
        return self._say(f"attempt.{approach}", obstacle=obstacle)

    def _stock_approach(self, text: str) -> str | None:
        """The approach that these words stand for, if they are one of our own phrasings."""
        for approach in APPROACHES:
            for phrasing in self.texts.entries[f"offline.attempt.{approach}"]:
                if all(part in text for part in phrasing.split("{{ obstacle }}")):
                    return approach
        return None

    @property
    def _obstacle_heard(self) -> dict[str, Any]:
        """A hero knows only what the storyteller has said aloud."""
        told = [s["text"] for s in self.view.speeches if s["speaker"] == STORYTELLER][-1:]
        last = "".join(told).lower()
        heard = [
            o for world in self.worlds for o in world["obstacles"] if o["name"].lower() in last
        ]
        return max(heard, key=lambda o: last.rindex(o["name"].lower()), default={})

    # Wording

    @property
    def _world(self) -> dict[str, Any]:
        kept = self.view.last("secret_kept") or {"secret": ""}
        return next((w for w in self.worlds if w["secret"] == kept["secret"]), self.worlds[0])

    def _say(self, key: str, **data: Any) -> str:
        known = {"quest": self.quest, **self.ask.data}
        if self.view.seat == STORYTELLER:
            known |= self._world | self._obstacles()
        heard = "".join(speech["text"] for speech in self.view.speeches)
        return self.texts.pick(f"offline.{key}", self.rng, heard, **known | data)

    def _obstacles(self) -> dict[str, str]:
        """The one that the party faces and the one behind it. The foe always comes last."""
        *minor, foe = (obstacle["name"] for obstacle in self._world["obstacles"])

        def at(progress: int) -> str:
            return str(foe if progress >= self.party["goal"] - 1 else minor[progress % len(minor)])

        progress = self.roll["progress"]
        return {"obstacle": at(progress), "behind": at(progress - 1), "foe": foe}

    def _narrate(self, *sentences: str) -> Move:
        """Under a low word limit, the middle of a passage gives way to its start and its end."""
        told = list(filter(None, sentences))
        while len(told) > 1 and len(words(" ".join(told))) > self.most_words:
            del told[-2]
        return Move("narrate", {"text": self.texts.join(*told)})
