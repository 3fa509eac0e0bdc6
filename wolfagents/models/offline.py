"""The two built-in models. Neither is an LLM: they read the seat's typed view, not the prompt."""

from wolfagents.engine.game import Plan
from wolfagents.models.backend import Backend, Json, Reply, Situation, tool_calls


class Offline(Backend):
    """A rule-based reasoner. Each game supplies its policy."""

    async def send(self, request: Json, situation: Situation) -> Reply:
        plan = self.plan(situation)
        notes = {"reasoning": plan.reasoning, "confidence": round(plan.confidence, 2)}
        calls = [("update_belief", {"suspicion": plan.beliefs})] if plan.beliefs else []
        return Reply.of(tool_calls([*calls, (plan.move.tool, notes | plan.move.args)]))

    def plan(self, situation: Situation) -> Plan:
        return situation.game.offline(situation.view, situation.ask, situation.rng)


class RandomPlayer(Offline):
    """Picks uniformly among the legal moves: the baseline that any model should beat."""

    def plan(self, situation: Situation) -> Plan:
        texts, ask = situation.game.texts, situation.ask
        move = ask.random_move(situation.rng)
        move.args.update(dict.fromkeys(ask.tools[move.tool].words, texts("random.speech")))
        return Plan(move, texts("random.reasoning"), 0.5)


BUILT_IN: dict[str, type[Offline]] = {"offline": Offline, "random": RandomPlayer}
