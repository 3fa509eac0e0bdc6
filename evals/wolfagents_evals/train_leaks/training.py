"""The recipe: which examples the model sees, and how much each counts."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from random import Random

from wolfagents.games.werewolf.leaks._model import Weights
from wolfagents.games.werewolf.leaks._reading import read
from wolfagents.games.werewolf.leaks._tokens import LANGUAGES
from wolfagents_evals.train_leaks.examples import Example, generated, vary
from wolfagents_evals.train_leaks.fit import Lesson

# Log-odds above which a draft is blocked. Lower catches more and blocks more legal speech.
THRESHOLD = 0.6

# The other files are written to deceive the guard. This one is nearer to how players slip.
PLAIN_CASES = "extra"

_GENERATED_PER_LANGUAGE = 6000


def written_lessons(file: str, examples: Iterable[Example]) -> list[Lesson]:
    """Each case twice, as written and varied."""
    rng = Random(0)
    importance = 1.5 if file == PLAIN_CASES else 0.5
    forms = (form for example in examples for form in (example, vary(example, rng)))
    return [_lesson(form, importance) for form in forms]


@cache
def generated_lessons() -> list[Lesson]:
    """Sentences from the grammars, which count for little because they are so alike."""
    rng = Random(0)
    return [
        _lesson(vary(example, rng), 0.2)
        for lang in LANGUAGES
        for example in islice(generated(lang, rng), _GENERATED_PER_LANGUAGE)
    ]


def _lesson(example: Example, importance: float) -> Lesson:
    return Lesson(read(example.secrets, example.text).sentences, example.leak, importance)


def as_table(weights: Weights) -> str:
    """The text of `weights.tsv`."""
    return "".join(
        "\t".join([name, *(str(round(weight * 100) or "") for weight in row)]) + "\n"
        for name, row in weights.items()
    )
