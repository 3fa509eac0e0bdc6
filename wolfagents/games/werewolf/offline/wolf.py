"""A wolf's play: hunt whoever is most dangerous, and argue as a villager or a seer would."""

from dataclasses import replace

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline import office, talk
from wolfagents.games.werewolf.offline.mind import Mind

BLUFFS_UNPROMPTED, GIVES_WAY = 0.25, 0.75


def plan(mind: Mind, ask: Ask) -> Plan:
    # Whatever the wolf says comes from this second mind, which knows only what the table knows.
    cover = Mind(mind.view, mind.texts, mind.rng, mind.wolf_roles, [], role="villager")
    pack: list[Seat] = mind.view.all("pack")[0]["wolves"]
    friends = {*pack, *mind.allies}
    if ask.prompt in office.PLAYS:
        return office.PLAYS[ask.prompt](cover, ask, False)
    if "speak" in ask.tools:
        return _speak(mind, cover, friends)
    prey = [seat for seat in ask.targets if seat not in friends]
    if "vote" not in ask.tools:
        return _hunt(mind, cover, ask, prey or ask.targets, friends)
    if not prey:
        return Plan(Move("vote", {"target": None}), mind.say("abstain"), 0.6)
    target = _scapegoat(mind, cover, prey)
    reasoning = mind.say("wolf_vote", seat=target, p=cover.odds[target])
    return Plan(Move("vote", {"target": target}), reasoning, _cover_holds(mind, cover.odds[target]))


def _hunt(mind: Mind, cover: Mind, ask: Ask, prey: list[Seat], friends: set[Seat]) -> Plan:
    def threat(seat: Seat) -> float:
        on_our_trail = any(by == seat and whom in friends for by, whom in mind.talk.accusations)
        return mind.worth(seat) + 0.5 * on_our_trail - cover.odds[seat]

    target = mind.best(prey, threat)
    key = "hunt_claimant" if mind.worth(target) > 1 else "hunt_blind" if mind.round == 1 else "hunt"
    if ask.prompt == "confirm":
        wishes = {wish["speaker"]: wish["target"] for wish in mind.view.all("proposal")}
        theirs = [wishes[s] for s in mind.alive if s != mind.me and wishes.get(s) in prey]
        if theirs and mind.rng.random() < GIVES_WAY:
            target, key = max(theirs, key=theirs.count), "give_way"
        elif wishes[mind.me] in prey:
            target, key = wishes[mind.me], "insist"
    data = {"seat": target, "role": mind.talk.claims.get(target), "p": 1 - cover.odds[target]}
    tool = next(iter(ask.tools))
    words = {"text": mind.say(f"pack.{key}", **data)} if ask.tools[tool].words else {}
    confidence = 0.85 if key == "hunt_claimant" else 0.6
    return Plan(Move(tool, {"target": target, **words}), mind.say(key, **data), confidence)


def _speak(mind: Mind, cover: Mind, friends: set[Seat]) -> Plan:
    others = [seat for seat in mind.alive if seat != mind.me]
    prey = [seat for seat in others if seat not in friends] or others
    reports = dict(mind.talk.reports.get(mind.me, {}))
    target = _scapegoat(mind, cover, [s for s in prey if reports.get(s, True)] or prey)
    bluffing = mind.me in mind.talk.reports
    why = "keep_bluff" if bluffing else _reason_to_bluff(mind, friends)
    if why:
        if len(reports) < mind.round:
            reports[target] = True
        said = talk.speech(cover, claim="seer", reports=reports, suspect=target)
    else:
        said = talk.speech(cover, suspect=target)
    reasoning = mind.say(why or "lie_low", seat=target, p=cover.odds[target])
    return replace(said, reasoning=reasoning, confidence=_cover_holds(mind, cover.odds[target]))


def _reason_to_bluff(mind: Mind, friends: set[Seat]) -> str | None:
    if "seer" not in mind.counts or friends & mind.talk.reports.keys():
        return None  # one false seer is enough
    if any(report.get(seat) for report in mind.talk.reports.values() for seat in friends):
        return "counterclaim"
    if mind.round == 1 and not mind.talk.reports and mind.rng.random() < BLUFFS_UNPROMPTED:
        return "bold_bluff"
    return None


def _scapegoat(mind: Mind, cover: Mind, prey: list[Seat]) -> Seat:
    """Whom the table already doubts, or the pack has already accused."""
    pack = mind.view.all("pack")[0]["wolves"]
    accused = [whom for by, whom in mind.talk.accusations if by in pack][-1:]
    return mind.best(prey, lambda seat: cover.odds[seat] + 0.3 * (seat in accused))


def _cover_holds(mind: Mind, doubt: float) -> float:
    exposed = any(report.get(mind.me) for report in mind.talk.reports.values())
    return talk.confidence(0.55 + 0.3 * doubt - 0.4 * exposed)
