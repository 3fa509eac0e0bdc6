"""The rules of Adventure: set-up, turns and the ending."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, get_args

from wolfagents.engine.asks import Ask, Option, Script, ask
from wolfagents.engine.events import ALL, Seat
from wolfagents.engine.game import Ending, Moderator
from wolfagents.engine.texts import Texts
from wolfagents.games.adventure.options import AdventureOptions
from wolfagents_tools import adventure as tools

STORYTELLER = "P1"
HEALTH, POTION_HEALS, ITEM_BONUS = tools.HEALTH, 4, 4
NEEDS, GREAT, FUMBLE = 10, 16, 4  # on a twenty-sided die
ITEMS = get_args(tools.Item)
APPROACHES: tuple[str, ...] = get_args(tools.Approach)


@dataclass(slots=True)
class Hero:
    name: str
    health: int = HEALTH
    items: list[str] = field(default_factory=list)


class Story:
    def __init__(self, moderator: Moderator, options: AdventureOptions, texts: Texts) -> None:
        self.moderator, self.options, self.texts = moderator, options, texts
        given = options.given_names
        stock = [name for name in texts.entries["stock_names"] if name not in given]
        drawn = moderator.draw_words(stock, options.heroes - len(given), options.name_lots)
        names = list(moderator.recall("party").get("names", {}).values()) or [*given, *drawn]
        self.heroes = {s: Hero(n) for s, n in zip(list(moderator.roles)[1:], names, strict=True)}
        self.goal = round((options.turns + 1) // 2 * 2 / 3)  # two thirds of the heroes' rolls
        self.progress, self.secret, self.found = 0, "", False

    @property
    def standing(self) -> list[Seat]:
        return [seat for seat, hero in self.heroes.items() if hero.health]

    @property
    def outcome(self) -> str | None:
        if self.progress >= self.goal:
            return "success"
        return "defeat" if 2 * len(self.standing) < len(self.heroes) else None

    def play(self) -> Script[Ending]:
        yield from self._set_up()
        hero, turns = None, self.options.turns
        while turns > 0 and not self.outcome:  # a hero and the storyteller take a turn each
            self.moderator.round += 1
            self.moderator.phase("scene")
            hero = yield from SPEAKER_RULES[self.options.speaker](self, hero)
            total = yield from self._attempt(hero)
            yield from self._consequence(hero, total)
            turns -= 2
            if turns >= 0 and not self.outcome:
                yield from self._narrate(STORYTELLER, "continue", hero=hero)
        outcome = self.outcome or "draw"
        self.moderator.phase("ending")
        self.moderator.tell(ALL, "outcome", outcome=outcome, secret=self.secret)
        yield from self._narrate(STORYTELLER, "close", outcome=outcome)
        return Ending(outcome, list(self.heroes) if outcome == "success" else [])

    def _set_up(self) -> Script[None]:
        moderator, rng = self.moderator, self.moderator.rng
        moderator.phase("setup")
        for hero in self.heroes.values():
            hero.items.append(rng.choice(ITEMS))
        names = {seat: hero.name for seat, hero in self.heroes.items()}
        quest = self.options.quest
        moderator.tell(ALL, "party", names=names, quest=quest, goal=self.goal, facts=self._sheets())
        stock = moderator.draw_words(self.texts.entries["worlds"], 1, lots=5)[0]["secret"]
        move = yield from ask(Ask(STORYTELLER, "keep_secret", [Option(tools.KeepSecret)]))
        self.secret = move.text or moderator.recall("secret_kept").get("secret", stock)
        moderator.tell((STORYTELLER,), "secret_kept", secret=self.secret, answers=STORYTELLER)
        for seat in self.heroes:
            yield from self._narrate(STORYTELLER, "describe", hero=seat)
        yield from self._narrate(STORYTELLER, "quest")

    def _attempt(self, seat: Seat) -> Script[int]:
        """A hero's turn is three asks at most: the deed, perhaps an item, then the roll."""
        hero, tell, bonus = self.heroes[seat], self.moderator.tell, 0
        if not self.options.tells_after_roll:
            yield from self._narrate(seat, "declare")
        roll = Option(tools.Roll, {"approach": APPROACHES})
        held = list(dict.fromkeys(hero.items))
        use = [Option(tools.UseItem, {"item": held}, spends=True)] if held else []
        move = yield from ask(Ask(seat, "act", [roll, *use], {"items": held}, public=True))
        if item := move.args.get("item"):
            hero.items.remove(item)
            if item == "potion":
                hero.health = min(HEALTH, hero.health + POTION_HEALS)
            else:
                bonus = ITEM_BONUS
            self._tell_of(seat, "item_used", item=item, bonus=bonus, answers=seat)
            move = yield from ask(Ask(seat, "act", [roll], {"items": []}, public=True))
        die = self.moderator.rng.randint(1, 20)
        success = die + bonus >= NEEDS
        self.progress += success
        rolled = {"die": die, "bonus": bonus, "success": success, "approach": move.args["approach"]}
        self._tell_of(
            seat, "rolled", **rolled, progress=self.progress, goal=self.goal, answers=seat
        )
        searched = move.args["approach"] == "search" and self.progress > 1
        if success and not self.found and (searched or self.progress >= self.goal - 1):
            self.found = True
            tell(ALL, "secret_found", name=hero.name, secret=self.secret)
        if self.options.tells_after_roll:
            yield from self._narrate(seat, "tell", success=success)
        return die + bonus

    def _consequence(self, seat: Seat, total: int) -> Script[None]:
        """The dice say whether there is a wound or a find; the storyteller says which."""
        hero = self.heroes[seat]
        if total < NEEDS:
            worst = HEALTH if total <= FUMBLE else HEALTH // 2
            hurt = Option(tools.Hurt, {"target": [seat], "damage": range(1, worst + 1)})
            move = yield from ask(Ask(STORYTELLER, "hurt", [hurt], {"worst": worst}, public=True))
            hero.health = max(0, hero.health - move.args["damage"])
            out = {} if hero.health else {seat: "fallen"}
            self._tell_of(seat, "hurt", damage=move.args["damage"], out=out, answers=STORYTELLER)
        elif total >= GREAT and not self.outcome:
            give = Option(tools.GiveItem, {"target": [seat], "item": ITEMS})
            move = yield from ask(Ask(STORYTELLER, "give_item", [give], public=True))
            hero.items.append(move.args["item"])
            self._tell_of(seat, "item_found", item=move.args["item"], answers=STORYTELLER)

    def _narrate(self, seat: Seat, prompt: str, **data: Any) -> Script[None]:
        if "hero" in data:
            data["name"] = self.heroes[data["hero"]].name
        data["limit"] = self.options.word_limit
        move = yield from ask(Ask(seat, prompt, [Option(tools.Narrate)], data, public=True))
        name = self.heroes[seat].name if seat in self.heroes else None
        self.moderator.say(seat, move, name=name)

    def _tell_of(self, seat: Seat, type: str, **data: Any) -> None:
        hero, facts = self.heroes[seat], {seat: self._sheets()[seat]}
        self.moderator.tell(
            ALL, type, seat=seat, name=hero.name, health=hero.health, facts=facts, **data
        )

    def _sheets(self) -> dict[Seat, dict[str, Any]]:
        return {
            seat: {"name": hero.name, "health": hero.health, "items": list(hero.items)}
            for seat, hero in self.heroes.items()
        }


def _in_turn(story: Story, last: Seat | None) -> Script[Seat]:
    yield from ()
    return next((seat for seat in story.standing if last and seat > last), story.standing[0])


def _storyteller_picks(story: Story, last: Seat | None) -> Script[Seat]:
    option = Option(tools.PickSpeaker, {"target": story.standing})
    return str((yield from ask(Ask(STORYTELLER, "pick_speaker", [option], public=True))).target)


# Which hero acts next, given the last one. A rule may put asks of its own.
SPEAKER_RULES: dict[str, Callable[[Story, Seat | None], Script[Seat]]] = {
    "in_turn": _in_turn,
    "storyteller": _storyteller_picks,
}
