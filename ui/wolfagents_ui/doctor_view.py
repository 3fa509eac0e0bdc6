"""The doctor's findings in the terminal."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from wolfagents.doctor import Diagnosis
from wolfagents.engine import Lang, load_texts
from wolfagents_ui import TEXTS
from wolfagents_ui.terminal import console, model_label

_STYLES = {"ok": "green", "note": "blue", "warn": "yellow", "fail": "bold red"}


def show(diagnosis: Diagnosis, lang: Lang) -> None:
    out = console()
    out.print(model_label(load_texts(lang, TEXTS), diagnosis.model), style="bold", soft_wrap=True)
    width = max(cell_len(finding.topic) for finding in diagnosis.findings)
    for finding in diagnosis.findings:
        status = Text(f"{finding.status:4}", _STYLES[finding.status])
        # One line each, unbroken, so that a flag or a variable can be copied or searched for.
        out.print(status, f" {set_cell_size(finding.topic, width)} ", finding.text, soft_wrap=True)
    out.print(diagnosis.verdict, style="bold green" if diagnosis.can_play else "bold red")
