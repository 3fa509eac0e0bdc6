import os
import subprocess
import sys
from importlib import invalidate_caches
from textwrap import dedent

import pytest
from hypothesis import settings
from mock_llm import MockLLM

from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.models import provider
from wolfagents.servers import outages
from wolfagents.settings import PROVIDERS
from wolfagents.store.record import Store
from wolfagents_ui import cli as command_line

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own record, no key, and no exporter."""
    monkeypatch.setenv("WOLFAGENTS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)  # away from a developer's .env
    names = [name for name in os.environ if name.startswith("OTEL_")]
    names += [name for p in PROVIDERS.values() for name in (p.api_key_env, p.base_url_env) if name]
    for name in names:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr(provider, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(outages, "_PAUSES", [0.001] * len(outages._PAUSES))


@pytest.fixture
def llm():
    with MockLLM() as server:
        yield server


@pytest.fixture
def record():
    with Store() as store:
        yield store


@pytest.fixture
def wolfagents_cli(capsys, monkeypatch):
    """Runs the command in this process, which saves loading the SDK again."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["wolfagents", *map(str, args)])
        with pytest.raises(SystemExit) as stopped:
            command_line.main()
        return subprocess.CompletedProcess(args, stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """Writes a user's files where the test runs, and forgets their code afterwards."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    registries = [(registry, dict(registry)) for registry in (GAMES, ROLES)]

    def write(**files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(dedent(text), encoding="utf-8")
        invalidate_caches()

    yield write
    for registry, before in registries:
        registry.clear()
        registry.update(before)
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
