"""A wolf's play: hunt whoever is most dangerous, and argue as a villager or a seer would."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Agenda
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline import office, talk
from wolfagents.games.werewolf.offline.habits import agenda
from wolfagents.games.werewolf.offline.mind import Clue, Mind

PLANS_TO_BLUFF, COUNTERCLAIMS, FRAMES_AT_ONCE, GIVES_WAY = 0.4, 0.9, 0.3, 0.9
LOST_CAUSE = 0.85  # how guilty a teammate must look to the table before it is given up


class Schemer:
    def __init__(self, mind: Mind, ask: Ask, armed: Collection[str]) -> None:
        """`armed` are the roles that strike back as they die."""
        self.mind, self.ask, self.armed = mind, ask, armed
        self.pack: list[Seat] = mind.view.all("pack")[0]["wolves"]
        self.friends = {*self.pack, *mind.allies}
        self.reports = dict(mind.talk.reports.get(mind.me, {}))
        self.bluffing = mind.me in mind.talk.reports
        self.cover = self._cover_story()
        self.agreed: dict[str, Any] = {"covers": {}, "push": None}  # the pack's plan for today
        for event in mind.view.events:
            if event.type in ("attack", "day_plan"):
                self.agreed = {"covers": {}, "push": None} | event.data

    def plan(self) -> Plan:
        if self.ask.prompt in office.PLAYS:
            return self._in_office()
        if "speak" in self.ask.tools:
            return self._speak()
        return self._vote() if "vote" in self.ask.tools else self._hunt()

    def _cover_story(self) -> Mind:
        """Whatever the wolf says comes from this second mind, which knows only what the table
        knows and believes its own lies."""
        mind, role = self.mind, "seer" if self.bluffing else "villager"
        checks = [Clue.check(seat, wolf) for seat, wolf in self.reports.items()]
        return Mind(mind.view, mind.texts, mind.rng, mind.wolf_roles, checks, role=role)

    # By night

    def _hunt(self) -> Plan:
        mind, ask = self.mind, self.ask
        prey = [seat for seat in ask.targets if seat not in self.friends] or ask.targets
        target = mind.best(prey, self._threat)
        blind = "hunt_blind" if mind.round == 1 else "hunt"
        key = "hunt_claimant" if mind.worth(target) > 1 else blind
        if ask.prompt == "confirm":
            wishes = {wish["speaker"]: wish["target"] for wish in mind.view.all("proposal")}
            theirs = [wishes[s] for s in mind.alive if s != mind.me and wishes.get(s) in prey]
            if theirs and mind.rng.random() < GIVES_WAY:
                target, key = max(theirs, key=theirs.count), "give_way"
            elif wishes[mind.me] in prey:
                target, key = wishes[mind.me], "insist"
        data = {
            "seat": target,
            "role": mind.talk.claims.get(target),
            "p": 1 - self.cover.odds[target],
        }
        words = {"text": mind.say(f"pack.{key}", **data)} if ask.tools[ask.tool].words else {}
        confidence = 0.85 if key == "hunt_claimant" else 0.6
        plan = Plan(Move(ask.tool, {"target": target, **words}), mind.say(key, **data), confidence)
        return self._with_tomorrow(plan) if ask.prompt == "negotiate" else plan

    def _threat(self, seat: Seat) -> float:
        mind = self.mind
        on_our_trail = any(
            by == seat and whom in self.friends for by, whom in mind.talk.accusations
        )
        worth = -1 if mind.talk.claims.get(seat) in self.armed else mind.worth(seat)
        if seat in mind.talk.reports and self.friends & mind.talk.reports.keys() & {*mind.alive}:
            worth = 1.5  # the true seer's death would prove ours false
        return worth + 0.5 * on_our_trail - self.cover.odds[seat]

    def _with_tomorrow(self, plan: Plan) -> Plan:
        mind, victim = self.mind, plan.move.target
        others = [seat for seat in mind.alive if seat not in self.friends and seat != victim]
        if not others:
            return plan
        push = mind.best(others, self.cover.odds.__getitem__)
        free = mind.round == 1 and "seer" in mind.counts
        bluffs = self.bluffing or (free and mind.rng.random() < PLANS_TO_BLUFF * 2 / len(self.pack))
        said = mind.say("pack.bluff" if bluffs else "pack.lie_low", seat=push)
        ideas = {"text": mind.texts.join(plan.move.text, said), "push": push}
        move = Move(plan.move.tool, plan.move.args | ideas | {"cover": "seer" if bluffs else None})
        return replace(plan, move=move, agenda=self._agenda(push, bluffs, victim))

    # By day

    def _in_office(self) -> Plan:
        ours = [
            seat
            for seat in self.ask.targets
            if seat in self.pack and seat in self.mind.talk.reports
        ]
        if ours and self.ask.tool == "elect":
            reasoning = self.mind.say("back_bluff", seat=ours[0])
            return Plan(Move(self.ask.tool, {"target": ours[0]}), reasoning, 0.6)
        as_seer = self.agreed["covers"].get(self.mind.me) == "seer"
        return office.PLAYS[self.ask.prompt](self.cover, self.ask, as_seer)

    def _speak(self) -> Plan:
        mind = self.mind
        why = "keep_bluff" if self.bluffing else self._reason_to_bluff()
        target = self._scapegoat(mind.ballot)
        if why == "counterclaim":
            target = next((seat for seat in mind.talk.reports if seat in mind.ballot), target)
        if why:
            self.bluffing = True
            self._invent_checks(target)
            self.cover = self._cover_story()
            target = self._scapegoat(mind.ballot)
        claim = "seer" if why else None
        said = talk.speech(self.cover, claim=claim, reports=self.reports, suspect=target)
        why = why or ("sacrifice" if target in self.pack else "lie_low")
        reasoning = mind.say(why, seat=target, p=self.cover.odds[target])
        plan = self._agenda(target, self.bluffing) if mind.me in mind.alive else None
        return replace(said, reasoning=reasoning, confidence=self._cover_holds(target), agenda=plan)

    def _vote(self) -> Plan:
        mind = self.mind
        if not (others := [seat for seat in self.ask.targets if seat != mind.me]):
            return Plan(Move("vote", {"target": None}), mind.say("abstain"), 0.6)
        target = self._scapegoat(others)
        why = "sacrifice" if target in self.pack else "wolf_vote"
        reasoning = mind.say(why, seat=target, p=self.cover.odds[target])
        move, plan = Move("vote", {"target": target}), self._agenda(target, self.bluffing)
        return Plan(move, reasoning, self._cover_holds(target), agenda=plan)

    def _reason_to_bluff(self) -> str | None:
        mind, reports = self.mind, self.mind.talk.reports
        planned = [seat for seat, role in self.agreed["covers"].items() if role == "seer"]
        if "seer" not in mind.counts or self.friends & reports.keys() or mind.me not in mind.alive:
            return None  # one false seer is enough
        if mind.me in planned:
            return "counterclaim" if reports else "bold_bluff"
        spoken = {speaker for speaker, _ in mind.talk.today}
        if set(planned) & set(mind.alive) - spoken or mind.me in spoken:
            return None  # it is a teammate's part, or too late to be believed
        found = any(report.get(seat) for report in reports.values() for seat in self.pack)
        fresh = reports.keys() <= spoken and mind.round <= 2
        return "counterclaim" if found and fresh and mind.rng.random() < COUNTERCLAIMS else None

    def _invent_checks(self, target: Seat) -> None:
        """One for each night. Whoever is falsely named knows the liar, as a rival does anyway."""
        mind = self.mind
        while len(self.reports) < mind.round:
            unchecked = [s for s in mind.alive if s != mind.me and s not in self.reports]
            pending = any(wolf and seat in mind.alive for seat, wolf in self.reports.items())
            room = sum(self.reports.values()) < len(self.pack) and not pending
            frames = (
                mind.round > 1 or target in mind.talk.reports or mind.rng.random() < FRAMES_AT_ONCE
            )
            if room and frames and target in unchecked and target not in self.friends:
                self.reports[target] = True
            elif clear := [s for s in unchecked if s != target and s not in mind.talk.reports]:
                self.reports[mind.rng.choice(clear)] = False
            else:
                return

    def _scapegoat(self, among: list[Seat]) -> Seat:
        """Whom the table already doubts, or the pack is pushing. A doomed teammate will do."""
        mind, cover = self.mind, self.cover
        pushed = [
            heard.accused[-1] for by, heard in mind.talk.today if by in self.pack and heard.accused
        ]
        ours = pushed[-1] if pushed else self.agreed["push"]

        def appeal(seat: Seat) -> float:
            doomed = seat in self.pack and cover.odds[seat] > LOST_CAUSE and seat not in mind.allies
            spared = seat in self.friends and not doomed
            credible = cover.odds[seat] > 0.2  # to push a trusted seat would give the wolf away
            bonus = 0.3 * (seat == ours and credible) + 0.5 * cover.pressure(seat)
            rival = seat in mind.talk.reports and bool(self.friends & mind.talk.reports.keys())
            return cover.odds[seat] + bonus + 0.5 * (rival and credible) - 2 * spared

        return mind.best(among, appeal)

    def _agenda(self, target: Seat, bluffs: bool, victim: Seat | None = None) -> Agenda:
        if target in self.pack:
            return agenda(self.mind, "sacrifice", "lie_low", "vote_teammate", seat=target)
        steps = ("attack" if victim else "", "bluff" if bluffs else "lie_low", "vote_with_pack")
        return agenda(self.mind, "frame", *steps, seat=target, victim=victim)

    def _cover_holds(self, target: Seat) -> float:
        exposed = any(report.get(self.mind.me) for report in self.mind.talk.reports.values())
        return talk.confidence(0.55 + 0.3 * self.cover.odds[target] - 0.4 * exposed)
