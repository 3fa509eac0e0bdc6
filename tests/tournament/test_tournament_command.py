import csv
import json
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from mock_llm import reply
from typer.testing import CliRunner

from wolfagents import WolfagentsError, tournament
from wolfagents.servers import outages
from wolfagents.store.record import Store
from wolfagents.tournament import stored
from wolfagents.tournament.stored import Slot
from wolfagents_ui.cli import app


def run(line, *more):
    seed = [] if "--resume" in line else ["--seed", "1"]
    arguments = ["tournament", *line.split(), *seed, *more]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def standings(line, *more, status=0):
    done = run(line, "--json", *more)
    assert done.exit_code == status, done.stderr
    return json.loads(done.stdout)


def configured(text):
    Path("t.toml").write_text(text, encoding="utf-8")
    return "--config=t.toml"


def assert_each_game_counted_once(report):
    with Store() as store:
        games = store.games(1000)
    assert all(game.winner for game in games)
    assert sorted(game.id for game in games) == sorted(r["game_id"] for r in report["results"])
    assert len(games) == report["games"] == report["planned"]


def test_a_deal_is_played_from_both_sides_and_an_odd_game_is_not_rated(endpoint):
    report = standings(f"--games 3 --model a --model Random --base-url {endpoint.url}")
    assert_each_game_counted_once(report)
    with Store() as store:
        first, second, odd = (store.game(r["game_id"]).setup for r in report["results"])
    assert first.seed == second.seed != odd.seed
    for seat, held in first.seats.items():
        models = [held.route.model, second.seats[seat].route.model]
        assert models == (["a", "random"] if held.role == "werewolf" else ["random", "a"])
    assert {request["model"] for request in endpoint.requests} == {"a"}
    assert report["unpaired"] == 1
    assert [(e["games"], e["win_rate"]["total"]) for e in report["entrants"]] == [(3, 2)] * 2


def test_built_in_models_have_beliefs_but_no_bill():
    report = standings("--games 2 --model random --model offline")
    offline, random = sorted(report["entrants"], key=lambda entrant: entrant["name"])
    assert sum(bin["count"] for bin in offline["calibration"]) == offline["beliefs"] > 0
    assert random["brier"] is offline["input_tokens"] is offline["cost"] is None


@pytest.mark.parametrize(
    ("lang", "same", "label"),
    [("en", "can't be told apart", "LLM)"), ("zh", "分不出高下", "不是大模型")],
)
def test_two_copies_are_not_told_apart(lang, same, label, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    done = run(f"--games 2 --model offline --model offline --lang {lang}")
    assert same in done.stdout and label in done.stdout and "offline #2" in done.stdout
    assert "wolfagents tournament --resume" in done.stderr


def test_one_model_plays_itself_on_new_deals_and_can_play_more():
    report = standings("--games 1 --model random --game undercover")
    report = standings(f"--resume {report['tournament_id']} --games 2")
    assert_each_game_counted_once(report)
    assert [result["deal"] for result in report["results"]] == [0, 1]
    assert report["entrants"][0]["rating"] is None and report["comparisons"] == []


def test_usage_and_cost_match_what_the_endpoint_reported(endpoint):
    config = configured("[prices.a]\ninput = 2\noutput = 10\ncached_input = 1")
    report = standings(f"--games 2 --model a --model b --base-url {endpoint.url} {config}")
    a, b = sorted(report["entrants"], key=lambda entrant: entrant["name"])
    calls = sum(request["model"] == "a" for request in endpoint.requests)
    assert (a["model_calls"], a["input_tokens"]) == (calls, 100 * calls)
    assert (a["output_tokens"], a["cache_hit_rate"]) == (10 * calls, 0.6)
    assert a["cost"] == pytest.approx(calls * (40 * 2 + 60 * 1 + 10 * 10) / 1e6)
    assert b["cost"] is None


def test_a_hosted_model_can_meet_the_files_own(endpoint, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-anything")
    own = f"model = 'local'\nbase_url = '{endpoint.url}'\nextra_body.top_k = 5"
    config = configured(f"{own}\nproviders.deepseek.base_url = '{endpoint.url}'")
    line = f"--games 1 --model deepseek/chat --model local {config}"
    standings(line)
    sent = {(request["model"], "top_k" in request) for request in endpoint.requests}
    assert sent == {("chat", False), ("local", True)}
    endpoint.requests.clear()
    standings(f"{line} --base-url {endpoint.url}")
    assert {request["model"] for request in endpoint.requests} == {"deepseek/chat", "local"}


def test_a_judges_calls_are_not_the_entrants(endpoint):
    config = configured(f"[judge]\nmodel = 'judge'\nbase_url = '{endpoint.url}'")
    report = standings(f"--games 1 --model random {config}")
    assert report["judge"]["input_tokens"] == 100 * len(endpoint.requests) > 0
    assert report["entrants"][0]["input_tokens"] is None
    assert "The judge: " in run(f"--resume {report['tournament_id']}").stdout


def test_a_game_finished_by_another_model_is_played_again(endpoint):
    line = f"--games 1 --model a --base-url {endpoint.url} --token-budget 1"
    tournament_id = standings(line, status=1)["tournament_id"]
    with Store() as store:
        (stopped,) = store.games()
    assert CliRunner().invoke(app, ["resume", stopped.id, "--model", "random"]).exit_code == 0
    (result,) = standings(f"--resume {tournament_id} --token-budget 0")["results"]
    assert result["game_id"] != stopped.id


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_unreported_usage_is_unknown_and_stops_a_budget(endpoint, usage):
    endpoint.usage = usage
    done = run(f"--games 1 --model a --base-url {endpoint.url} --token-budget 9999")
    assert done.exit_code == 2 and "a reports no token usage" in done.stderr
    tournament_id = re.search(r"--resume (\w+)", done.stderr)[1]
    (entrant,) = standings(f"--resume {tournament_id} --token-budget 0")["entrants"]
    assert entrant["input_tokens"] is entrant["cache_hit_rate"] is None
    assert entrant["calls_without_usage"] == len(endpoint.requests)
    assert re.search("Tokens in; out +unknown", run(f"--resume {tournament_id}").stdout)


def test_a_budget_stops_within_one_batch_and_holds_across_runs(endpoint):
    line = f"--games 2 --concurrency 1 --model a --base-url {endpoint.url} --token-budget 550"
    resume = f"--resume {standings(line, status=1)['tournament_id']}"
    spent = len(endpoint.requests)
    assert 5 <= spent < 5 + 6  # 110 tokens a call, and at most six calls in a batch
    stopped = standings(resume, status=1)
    assert (stopped["games"], stopped["unfinished"], len(endpoint.requests)) == (0, 1, spent)
    assert (stopped["tokens_spent"], stopped["token_budget"]) == (110 * spent, 550)
    report = standings(f"{resume} --token-budget 1000000")
    assert_each_game_counted_once(report)
    assert report["entrants"][0]["model_calls"] == len(endpoint.requests)


def test_the_providers_limit_is_shared_by_all_games_and_models(endpoint):
    endpoint.before = lambda number: time.sleep(0.02 if number < 10 else 0)
    config = configured("[providers.custom]\nconcurrency = 2")
    standings(f"--games 2 --model a --model b --base-url {endpoint.url} {config}")
    assert endpoint.busiest <= 2


def test_a_refusing_endpoint_stops_it_and_a_resume_may_move(endpoint):
    endpoint.before = lambda number: 401 if number > 1 else None
    done = run(f"--games 2 --model a --model random --base-url {endpoint.url} --json")
    assert (done.exit_code, done.stdout) == (2, "")
    resume = re.search(r"Then: wolfagents tournament (.*)", done.stderr)[1]
    endpoint.before = lambda number: None
    assert_each_game_counted_once(standings(f"{resume} --base-url {endpoint.url}/moved"))
    with Store() as store:
        routes = [held.route for game in store.games() for held in game.setup.seats.values()]
    assert {route.base_url for route in routes} == {None, f"{endpoint.url}/moved"}


def moves(report):
    with Store() as store:
        made = (store.decisions(result["game_id"]) for result in report["results"])
        return [[(row.decision.source, row.decision.move) for row in game] for game in made]


@pytest.mark.parametrize("status", [429, 503])
def test_an_outage_changes_no_move(endpoint, short_pauses, status):
    line = f"--games 4 --model a --model b --base-url {endpoint.url}"
    undisturbed = moves(standings(line))
    endpoint.requests.clear()
    endpoint.before = lambda number: status if number > 20 else None
    done = run(line)
    assert done.exit_code == 2
    endpoint.before = lambda number: None
    assert moves(standings(re.search(r"--resume \w+", done.stderr)[0])) == undisturbed


def test_a_turn_that_always_fails_falls_back_and_is_reported(endpoint, short_pauses, monkeypatch):
    monkeypatch.setattr(outages, "DOWN_AFTER", 99)  # as when other games are being answered
    endpoint.before = lambda n: (
        500 if "Call check_identity" in str(endpoint.requests[n - 1]) else None
    )
    report = standings(f"--games 1 --model a --base-url {endpoint.url}")
    (entrant,) = report["entrants"]
    assert entrant["unanswered"] == entrant["fallbacks"] > 0
    assert "because its calls failed" in run(f"--resume {report['tournament_id']}").stdout


def test_a_resume_may_bring_prices_and_a_providers_limit(endpoint):
    line = f"--games 1 --model a --base-url {endpoint.url}"
    resume = f"--resume {standings(line)['tournament_id']}"
    config = configured("board = 'nine'\nprices.a = { input = 1e6, output = 0 }")
    (entrant,) = standings(f"{resume} {config}")["entrants"]
    assert entrant["cost"] == entrant["input_tokens"]
    endpoint.busiest = 0
    report = standings(f"{resume} --games 3 {configured('providers.custom.concurrency = 1')}")
    assert (endpoint.busiest, report["options"]["board"]) == (1, "six")
    assert report["entrants"][0]["cost"] > entrant["cost"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_no_game_is_lost_or_counted_twice(endpoint, how):
    line = f"--games 4 --concurrency 2 --seed 3 --model a --model b --base-url {endpoint.url}"
    command = [sys.executable, "-m", "wolfagents_ui", "tournament", *line.split()]
    # A shell ignores SIGINT in its background jobs, and their children would inherit that.
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hears) as process:
        endpoint.before = lambda n: process.send_signal(getattr(signal, how)) if n == 35 else None
        said = process.communicate()[1]
    assert process.returncode == (2 if how == "SIGINT" else -9) and "Traceback" not in said
    report = standings(re.search(r"--resume \w+", said)[0])
    assert_each_game_counted_once(report)
    # Only the calls that were open at the time are made again.
    assert len(endpoint.requests) <= sum(e["model_calls"] for e in report["entrants"]) + 12


def test_a_kill_between_two_writes_loses_nothing():
    whole = standings("--games 2 --model random --model offline")
    tournament_id, ended = whole["tournament_id"], whole["results"][0]["game_id"]
    with Store() as store:
        stored.put_slot(store, tournament_id, Slot(0, ended, None))  # ended, but not yet counted
        stored.put_slot(store, tournament_id, Slot(2, "0123456789", None))  # not yet stored
    report = standings(f"--resume {tournament_id} --games 3")
    assert_each_game_counted_once(report)
    assert report["results"][:2] == whole["results"]


def test_two_processes_cannot_play_one_tournament():
    tournament_id = standings("--games 1 --model random")["tournament_id"]
    with Store() as store, store.playing(tournament_id):
        done = run(f"--resume {tournament_id} --games 2")
    assert done.exit_code == 2 and "is being played" in done.stderr


def test_a_name_cannot_become_a_formula(endpoint):
    names = ["--model", '=HYPERLINK("x");@A1', "--model", "-模型"]
    standings(f"--games 2 --base-url {endpoint.url} --csv out.csv", *names)
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for column in ("name", "model", "not_told_apart_from"):
        assert {row[column] for row in rows} == {"'=HYPERLINK(\"x\");'@A1", "'-模型"}
    assert [row["cost"] for row in rows] == ["", ""]


@pytest.mark.parametrize(
    ("line", "config", "said"),
    [
        ("", "", "--games N"),
        ("--games 2 --game adventure", "", "no sides to swap"),
        ("--games 1 --model offline --model random --model nope", "", "Unknown model"),
        ("--games 2 --model offline --model openai/x", "", "OPENAI_API_KEY"),
        ("--games 2 --csv no/out.csv", "", "Can't write"),
        ("--games 2", "[roles.seer]\nmodel = 'random'", "chooses each seat's model"),
        ("--games 2", "[seats.P9]\ntemperature = 1", "no seat 'P9'"),
        ("--games 2", "faults = 0.1", "Injected faults"),
        ("--games 2", "humans = 'seer'", "no people"),
        ("--resume abc", "", "No tournament"),
        ("--resume abc --seed 0", "", "keeps its models"),
    ],
)
def test_bad_input_is_refused_and_stores_nothing(line, config, said):
    with pytest.raises(WolfagentsError, match=said):
        run(f"{line} {configured(config) if config else ''}")
    with Store() as store:
        assert stored.tournaments(store) == store.games() == []


def test_a_model_that_cannot_play_stops_it_early_and_is_not_rated(llm):
    llm.answer = reply(content="I would rather not.")
    done = run(f"--games 40 --concurrency 2 --model a --model random --base-url {llm.url}")
    assert done.exit_code == 2 and "a made only 0 of its" in done.stderr
    with Store() as store:
        report = tournament.report(store, re.search(r"--resume (\w+)", done.stderr)[1])
    assert 0 < report["unrated"] == report["games"] < 6
    assert {(e["rating"], e["win_rate"], e["hidden_win_rate"]) for e in report["entrants"]} == {
        (None,) * 3
    }


def test_a_hosted_model_has_its_list_price(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-anything")
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    (entrant,) = standings("--games 1 --model openai/gpt-4.1")["entrants"]
    assert entrant["cost"] == pytest.approx(
        len(endpoint.requests) * (40 * 2 + 60 * 0.5 + 10 * 8) / 1e6
    )


def test_it_plays_until_it_is_settled_and_no_longer(wolfagents_cli, monkeypatch):
    monkeypatch.setattr("wolfagents.tournament.ratings.RISK", 0.5)  # so that three deals can do it
    flags = "--model offline --model random --hold werewolves=random --seed 1 --json"
    flags += " --board werewolf=1,seer=1,witch=1,villager=2 --until-settled --concurrency 2"
    ran = wolfagents_cli("tournament", *flags.split())
    report = json.loads(ran.stdout)
    assert (ran.returncode, report["settled"], report["entrants"][0]["name"]) == (
        0,
        True,
        "offline",
    )
    assert 6 <= report["games"] == report["planned"] < 60
    assert {game["hidden"] for game in report["results"]} == {"random"}


def test_a_budget_in_money_needs_a_price_stops_the_run_and_gives_a_total(
    llm, own_folder, wolfagents_cli
):
    own_folder(prices_toml="prices.m = {input = 1000, output = 5000}")  # 0.2 a call
    flags = f"--model m --model random --base-url {llm.url} --until-settled --cost-budget 3 --json"
    assert "m has no price" in wolfagents_cli("tournament", *flags.split()).stderr
    ran = wolfagents_cli(
        "tournament", *flags.split(), "--config", "prices.toml", "--concurrency", 1
    )
    assert (ran.returncode, "--cost-budget N" in ran.stderr) == (1, True)
    assert 3 <= json.loads(ran.stdout)["cost"] == pytest.approx(0.2 * len(llm.requests))
    assert len(llm.requests) < 15 + 6
