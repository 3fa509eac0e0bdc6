import subprocess
import sys

import pytest
from hypothesis import settings
from mock_llm import MockLLM

from wolfagents.models.providers import PROVIDERS
from wolfagents.store.record import Store
from wolfagents_ui import cli as command_line

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own record, no key, and no exporter."""
    monkeypatch.setenv("WOLFAGENTS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)  # away from a developer's .env
    names = [provider.key_name for provider in PROVIDERS.values()]
    for name in [*names, "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"]:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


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
