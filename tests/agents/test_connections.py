import pytest
from mock_llm import MockLLM, Raw

import wolfagents


@pytest.fixture(autouse=True)
def no_proxy_settings(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def test_calls_go_through_the_proxy_unless_the_host_is_exempt(llm, monkeypatch):
    with MockLLM() as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{proxy.server_port}")
        wolfagents.play(seed=1, model="m", base_url=llm.url)
        assert (set(proxy.paths), llm.paths) == ({f"{llm.url}/chat/completions"}, [])
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        wolfagents.play(seed=1, model="m", base_url=llm.url)
        assert len(llm.paths) == len(proxy.paths)


def test_a_proxys_password_is_neither_shown_nor_stored(llm, monkeypatch, record):
    with MockLLM() as proxy:  # which refuses to open a tunnel
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:hunter2@127.0.0.1:{proxy.server_port}")
        with pytest.raises(wolfagents.EndpointError) as stopped:
            wolfagents.play(model="m", base_url=llm.url.replace("http", "https"), timeout=0.4)
    assert "501" in str(stopped.value)
    assert "hunter2" not in str([stopped.value, record.spans(stopped.value.game_id)])


def test_a_redirect_is_not_followed(llm):
    with MockLLM() as elsewhere:
        llm.answer = Raw(307, "", {"Location": f"{elsewhere.url}/chat/completions"})
        with pytest.raises(wolfagents.EndpointError):
            wolfagents.play(seed=1, model="m", base_url=llm.url, timeout=0.4)
        assert elsewhere.requests == []
