import pytest

from wolfagents.models.providers import PROVIDERS


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own record, no key, and no exporter."""
    monkeypatch.setenv("WOLFAGENTS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)  # away from a developer's .env
    names = [provider.key_name for provider in PROVIDERS.values()]
    for name in [*names, "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"]:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"
