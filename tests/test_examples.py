"""Every example runs, on public names alone."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
A_WINNER = "village|werewolves"
PRINTS = {
    "named_agents": A_WINNER,
    "own_agent": A_WINNER,
    "own_function": A_WINNER,
    "own_guardrail": "no_claims_on_day_one",
    "plugins": f"(thief|guest)\n({A_WINNER})",
    "mcp_seat": "won by",
    "pattern_tool_guardrail": r"\APublished: I know the password.\n\Z",
    "pattern_retrying_model": "Third time lucky",
}


@pytest.mark.parametrize("name", PRINTS)
def test_it_runs(name, own_folder, tmp_path, capfd, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    sys.path.append(str(tmp_path))
    monkeypatch.setattr(sys, "argv", [name])
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    runpy.run_path(f"{name}.py", run_name="__main__")
    assert re.search(PRINTS[name], capfd.readouterr().out)


def test_own_spans():
    """In a process of its own, since a global tracer provider can be set only once."""
    ran = subprocess.run([sys.executable, EXAMPLES / "pattern_own_spans.py"], capture_output=True)
    assert re.search(b"^1 trace.*execute_tool vote", ran.stdout, re.DOTALL), ran.stderr


def test_they_use_public_names_alone():
    source = "".join(file.read_text("utf-8") for file in EXAMPLES.glob("*.py"))
    modules = set(re.findall(r"^\s*(?:from|import) (wolfagents\S*)", source, re.MULTILINE))
    assert modules == {"wolfagents", "wolfagents.plugin", "wolfagents.testing"}
