"""The offline model at Adventure: stock tales, told as the dice fall."""

from random import Random
from typing import Any

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.events import View
from wolfagents.engine.game import Plan
from wolfagents.engine.texts import Texts
from wolfagents.games.adventure.story import HEALTH, NEEDS, STORYTELLER


class Teller:
    def __init__(self, view: View, ask: Ask, texts: Texts, rng: Random) -> None:
        self.view, self.ask, self.texts, self.rng = view, ask, texts, rng
        self.party = view.all("party")[0]
        self.roll = view.last("rolled") or {"progress": 0}
        self.worlds: list[dict[str, Any]] = texts.entries["worlds"]

    def plan(self) -> Plan:
        move: Move = getattr(self, f"_{self.ask.prompt}")()
        data = self.roll | self.ask.data | move.args | {"goal": self.party["goal"]}
        return Plan(move, self.texts(f"offline.why.{move.tool}", **data), 0.7)

    # The storyteller

    def _keep_secret(self) -> Move:
        return Move("keep_secret", {"text": self.rng.choice(self.worlds)["secret"]})

    def _describe(self) -> Move:
        item = self.view.cards[self.ask.data["hero"]].facts["items"][0]
        return self._narrate(self._say("describe", trade=self._say("trades"), item=item))

    def _quest(self) -> Move:
        return self._narrate(
            self._say("own_quest" if self.party["quest"] else "quest"), self._say("ahead")
        )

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
            return self._narrate(self._say("fallen" if fallen else "wounded"), self._say("still"))
        find = self._say("find", **self.view.all("item_found")[-1]) if "item_found" in scene else ""
        truth = self._world["truth"] if "secret_found" in scene else ""
        return self._narrate(self._say("passed"), find, truth, self._say("ahead"))

    def _close(self) -> Move:
        names = [
            self.party["names"][s] for s, c in self.view.cards.items() if c.facts and not c.out
        ]
        return self._narrate(self._say(f"close.{self.ask.data['outcome']}", names=names))

    # A hero

    def _act(self) -> Move:
        wounded = self.view.cards[self.view.seat].facts["health"] <= HEALTH // 2
        stakes = (
            self.roll.get("success") is False or self.roll["progress"] + 1 >= self.party["goal"]
        )
        for item in self.ask.data["items"]:
            if wounded if item == "potion" else stakes:
                return Move("use_item", {"item": item})
        fitting = self._obstacle_heard.get("ways") or self.ask.options[0].choices["approach"]
        # What has just failed isn't tried again.
        fresh = [
            way for way in fitting if self.roll.get("success", True) or way != self.roll["approach"]
        ]
        return Move("roll", {"approach": self.rng.choice(fresh or fitting)})

    def _tell(self) -> Move:
        obstacle = self._obstacle_heard.get("name") or self.texts("offline.something")
        used = (
            self._say("with_item", **self.view.all("item_used")[-1]) if self.roll["bonus"] else ""
        )
        attempt = self._say(f"attempt.{self.roll['approach']}", obstacle=obstacle)
        return self._narrate(used, attempt, self._say("won" if self.roll["success"] else "lost"))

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
        known = {"quest": self.party["quest"], **self.ask.data}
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
        return Move("narrate", {"text": self.texts.join(*sentences)})
