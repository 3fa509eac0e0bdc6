import json

import pytest
from agents import Agent
from mock_llm import MockLLM, error, seat_of

import wolfagents
from wolfagents.errors import ConfigError
from wolfagents.match.replay import fork
from wolfagents.match.seating import set_up
from wolfagents.settings import Config, Route, resolve_route

SMALL = {"board": "werewolf=1,seer=1,villager=3", "options": {"round_limit": 1}, "seed": 1}
HOSTILE = "Be {{ 7 * 7 }} times {% raw %} bolder than {0} and %s."


def system(request):
    return request["messages"][0]["content"]


def test_an_agents_prompt_settings_and_key_reach_its_own_server_alone(llm, record, monkeypatch):
    monkeypatch.setenv("BOLD_KEY", "for-bold")
    with MockLLM() as other:
        bold = {"model": "big", "base_url": other.url, "api_key_env": "BOLD_KEY"}
        bold |= {"strategy": HOSTILE, "temperature": 1.5, "reasoning_effort": "low"}
        seats = {"P2": {"model": "Bold"}}
        result = wolfagents.play(
            model="m", base_url=llm.url, agents={"bold": bold}, seats=seats, **SMALL
        )
    assert {seat_of(request) for request in other.requests} == {"P2"}
    sent = other.requests[0]
    assert (sent["model"], sent["temperature"], sent["reasoning_effort"]) == ("big", 1.5, "low")
    assert system(sent).endswith(HOSTILE)
    assert other.headers[0]["Authorization"] == "Bearer for-bold"
    assert not any("bolder" in system(r) or "reasoning_effort" in r for r in llm.requests)
    assert not any("Authorization" in headers for headers in llm.headers)
    assert record.game(result.game_id).models == ["bold", "m"]
    traced = [
        s.attributes.get("wolfagents.request", "")
        for s in record.spans(result.game_id, content=True)
    ]
    assert sum("7 * 7" in request for request in traced) == len(other.requests)


def test_a_strategy_file_is_found_beside_its_config_as_windows_saves_it(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "wolf.md").write_bytes("\ufeffLie.\r\n装好人。\r\n".encode())
    (folder / "game.toml").write_text('[agents.a]\nstrategy_file = { Werewolf = "wolf.md" }')
    route = resolve_route(Config.load(folder / "game.toml", model="a"))
    assert (route.strategy_for("werewolf"), route.strategy_for("seer")) == ("Lie.\n装好人。", None)
    assert str(tmp_path) not in route.model_dump_json()


def test_an_agent_named_by_a_flag_inherits_the_files_model_and_others_dont_inherit_it(own_folder):
    own_folder(
        game_toml="""
        model = "ollama/qwen"
        [agents.hot]
        temperature = 2
        strategy = "Shout."
        [roles.seer]
        model = "ollama/llama"
        [roles.witch]
        temperature = 0
    """
    )
    seats = set_up(Config.load("game.toml", model="hot")).seats.values()
    routes = {
        s.role: (s.route.label, s.route.model, s.route.temperature, s.route.strategy) for s in seats
    }
    assert routes["werewolf"] == ("hot", "ollama/qwen", 2, "Shout.")
    assert routes["witch"] == ("hot", "ollama/qwen", 0, "Shout.")
    assert routes["seer"] == ("ollama/llama", "ollama/llama", None, None)


def test_a_name_never_hides_the_offline_model():
    assert set_up(Config.load(model="gpt", agents={"gpt": {}})).models == ["gpt (offline)"]


def test_a_mistyped_agent_beside_a_base_url_is_pointed_out(llm):
    llm.answer = lambda request: error(404, "model not found")
    settings = {"base_url": llm.url, "agents": {"careful": {"model": "m"}}}
    with pytest.raises(wolfagents.EndpointError, match="if you meant the agent careful"):
        wolfagents.play(model="carefull", **settings)
    for model in ("careful", "qwen"):
        with pytest.raises(wolfagents.EndpointError, match=r"\): check the model's name"):
            wolfagents.play(model=model, **settings)


def test_a_fork_swaps_one_agent_for_another_whole(record):
    agents = {"a": {"strategy": "A.", "temperature": 2}, "b": {"strategy": "B."}}
    game_id = wolfagents.play(model="a", agents=agents, **SMALL).game_id
    seat = record.decisions(game_id)[0].decision.seat
    for name, expected in (("b", ("B.", None)), ("random", (None, None))):
        forked = record.game(fork(record, game_id, 0, seat, route=Route(model=name)))
        route = forked.setup.seats[seat].route
        assert (route.strategy, route.temperature) == expected


def test_two_prompts_of_one_model_meet_in_a_tournament(llm, own_folder, wolfagents_cli):
    own_folder(
        game_toml="""
        model = "m"
        board = "werewolf=1,villager=4"
        agents.bold.strategy = "Be bold."
        agents.shy.strategy = "Be shy."
    """
    )
    flags = "--config game.toml --games 2 --model bold --model shy -o round_limit=1 --json"
    ran = wolfagents_cli("tournament", *flags.split(), "--base-url", llm.url)
    entrants = json.loads(ran.stdout)["entrants"]
    assert {(e["name"], e["built_in"]) for e in entrants} == {("bold", False), ("shy", False)}
    assert {(r["model"], system(r).split()[-1]) for r in llm.requests} == {
        ("m", "bold."),
        ("m", "shy."),
    }


def test_prompt_prints_what_the_seat_is_sent(llm, own_folder, wolfagents_cli):
    own_folder(game_toml='agents.a.strategy.seer = "Keep quiet."')
    flags = [
        "--config",
        "game.toml",
        "--model",
        "a",
        "--board",
        "werewolf=1,seer=1,villager=3",
        "-o",
        "round_limit=1",
    ]
    wolfagents.play(
        config="game.toml", model="m", base_url=llm.url, roles={"seer": {"model": "a"}}, **SMALL
    )
    (sent,) = {system(request) for request in llm.requests if "Keep quiet." in system(request)}
    assert sent in wolfagents_cli("prompt", "Seer", *flags).stdout
    assert wolfagents_cli("prompt", "seer", "--strategy", *flags).stdout == "Keep quiet.\n"
    assert "--board" in wolfagents_cli("prompt", "hunter").stderr


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"agents": {"offline": {}}}, "can't be called"),
        ({"seats": {"P1": {"agent": "blod"}}, "agents": {"bold": {}}}, "did you mean bold"),
        ({"strategy": {"werwolf": "x"}}, "did you mean werewolf"),
        ({"strategy_file": "none.md"}, "Can't read none.md"),
        ({"strategy": "x" * 20_001}, "20000"),
        ({"player": "nowhere:bot"}, "No module named 'nowhere'"),
        ({"player": "bot.py"}, "module:name"),
        ({"player": lambda view: {}}, "two arguments"),
        ({"player": 3}, "an Agent"),
    ],
)
def test_a_mistake_is_named(settings, said):
    with pytest.raises(ConfigError, match=said):
        Config.load(**settings)


FILE = """
    model = "deepseek/x"
    seats.P1.model = "random"
    providers.deepseek.concurrency = 2
    agents.bold.strategy = "Be bold."
    agents.none = {model = "openai/y", api_key_env = "OWN_KEY", timeout = 5}
"""


def test_flags_move_an_agent_to_their_server_without_its_key(llm, own_folder, wolfagents_cli):
    own_folder(game_toml=FILE.replace('seats.P1.model = "random"', ""))
    route = resolve_route(Config.load("game.toml", model="none", base_url=llm.url, timeout=9))
    assert (route.base_url, route.timeout, route.api_key_env) == (llm.url, 9, "WOLFAGENTS_API_KEY")
    flags = f"--config game.toml --games 2 --model bold --model none --base-url {llm.url}"
    assert wolfagents_cli("tournament", *flags.split(), "-o", "round_limit=1").returncode == 0
    assert {request["model"] for request in llm.requests} == {"deepseek/x", "openai/y"}


def test_an_agent_means_the_same_in_any_seat_and_takes_none_unasked(own_folder):
    own_folder(game_toml=FILE)
    config = Config.load("game.toml")
    assert resolve_route(config).label == "deepseek/x"
    assert resolve_route(config, config.seats["P1"], Route(model="bold")).model == "deepseek/x"


def test_a_try_with_a_file_keeps_the_stored_gateway(llm, own_folder, monkeypatch):
    own_folder(game_toml='model = "openai/x"\nproviders.openai.concurrency = 2')
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-gateway")
    with monkeypatch.context() as shell:
        shell.setenv("OPENAI_BASE_URL", llm.url)
        game = wolfagents.play(config="game.toml", **SMALL)
    sent, row = len(llm.requests), game.rows[0]
    wolfagents.retry(game.game_id, row["step"], row["seat"], times=1, config="game.toml")
    assert len(llm.requests) == sent + 1


def test_an_agents_own_model_name_goes_to_the_routes_server(llm):
    player = Agent(name="Grey", model="openai/gpt-oss-20b")
    assert resolve_route(Config.load(player=player, base_url=llm.url)).base_url == llm.url


def test_a_model_named_over_a_file_takes_a_functions_place(own_folder):
    own_folder(mine_py="def bot(view, ask): ...", game_toml='player = "mine:bot"')
    assert resolve_route(Config.load("game.toml", model="random")).label == "random"
