"""Who may see and do what, tried with a plain HTTP client."""

import asyncio
import json
import os
import sys

import mcp
import pytest
from dashboard.served import Client, until
from mock_llm import move

from wolfagents_ui.dashboard.api import ENDPOINTS
from wolfagents_ui.dashboard.server import entrance


def served(site, game, headers):
    """The endpoints that don't refuse this visitor."""
    # Such values are turned down only after access has been granted, so nothing changes.
    values = {"game": game, "span": site.store.spans(game)[0].id, "step": 0, "seat": "P99"}
    values |= {"settings": {"game": "none"}, "action": "resume", "confirmed": False, "line": 10**6}
    values |= {"turn": "", "tool": "", "args": {}, "audio": "", "view": "@god", "heard": None}
    values |= {"text": "", "times": 1, "edits": {}}
    visitor, answered = Client(site.url), set()
    with visitor.http:
        for name, endpoint in ENDPOINTS.items():
            needed = (
                p.name for p in endpoint.parameters if p.default is p.empty or p.name == "game"
            )
            given = {each: values.get(each) for each in needed}
            usual = [given.get(each.name, each.default) for each in endpoint.parameters]
            answer = visitor.send(name, usual if endpoint.scripts else [given], headers)
            if answer.get("title") not in ("token", "secret", "no_link"):
                answered.add(name)
    return answered


def play_out(site, game, links):
    def move():
        for link in links:
            if turn := site.ask("seat", link, after=10**6)["turn"]:
                assert site.answer(link, turn) is None
        return site.status(game) == "finished"

    until(move)


def test_a_game_with_people_opens_its_public_view_alone_until_it_ends(site):
    game, links = site.with_friends("werewolf", "seer")
    site.turn(links[0])
    of_a_game = {n for n, each in ENDPOINTS.items() if "game" in (p.name for p in each.parameters)}
    assert served(site, game, {}) & of_a_game == {
        "watch",
        "follow",
        "control",
        "delete_game",
        "open_recording",
    }
    news = site.ask("watch", game=game)
    assert (news["view"], news["state"]["controls"]) == ("@public", ["speed", "stop"])
    for view in ["@god", *news["about"]["seats"]]:
        assert site.refusal("watch", links[0], game=game, view=view) == "secret"
        assert site.send("follow", [game, view.lstrip("@")])["title"] == "secret"
    other, span = site.played(), site.store.spans(game)[0].id
    assert site.refusal("span", game=other, span=span) == "no_span"


def test_nothing_that_others_receive_changes_while_the_night_goes_on(site):
    game, (villager, *awake) = site.with_friends("villager", "werewolf", "seer", "witch")

    def received():
        seat = site.ask("seat", villager) | {"now": None}
        return [seat, site.ask("watch", game=game), site.ask("history")["games"][0]]

    def next_turn():
        turns = ((link, site.ask("seat", link)["turn"]) for link in awake)
        return next(((link, turn) for link, turn in turns if turn), None)

    site.turn(awake[0])
    at_dusk, waited_for = received(), set()
    with site.stream("seat", villager) as pushed:
        assert next(pushed)["lines"] == at_dusk[0]["lines"]
        while len(waited_for) < 3:
            link, turn = until(next_turn)
            assert received() == at_dusk
            waited_for.add(link)
            site.answer(link, turn)
        while next_turn():  # a message that came at night would tell that someone had moved
            site.answer(*next_turn())
            if site.ask("seat", villager)["lines"] != at_dusk[0]["lines"]:
                break
        assert any(line["kind"] == "phase" for line in next(pushed)["lines"])
    assert at_dusk[0]["waiting"] == at_dusk[1]["waiting"] == {}
    sent, row = json.dumps(at_dusk), site.store.game(game)
    secrets = [str(row.setup.seed), row.trace_id, *awake, *(s.id for s in site.store.spans(game))]
    assert not [secret for secret in [*secrets, '"at"', '"usage"'] if secret in sent]
    cards = [line["cards"] for line in at_dusk[0]["lines"] if "cards" in line][-1]
    assert [seat for seat, card in cards.items() if card["role"]] == [at_dusk[0]["view"]]


def test_the_models_named_tell_nothing_of_a_persons_role(site):
    game, _ = site.with_friends("seer", "villager", roles={"seer": "random"})
    assert site.store.game(game).setup.models == ["offline"]
    assert site.ask("watch", game=game)["about"]["models"] == ["offline", "random"]


def test_only_the_seats_own_open_form_makes_a_move(site):
    game, (wolf, seer) = site.with_friends("werewolf", "seer")
    turn = site.turn(wolf)
    site.turn(seer)
    assert "that turn is over" in site.answer(seer, turn)
    assert "opens no seat" in site.answer("made-up", turn)
    assert "that turn is over" in site.answer(wolf, turn | {"token": "stale"})
    assert site.answer(wolf, turn, target="P99")
    assert "at most 1000" in site.answer(wolf, turn, text="x" * 1001)
    assert site.answer(wolf, turn, text="狼" * 1000) is None
    assert "that turn is over" in site.answer(wolf, turn, text="A double click.")
    made = until(lambda: [r for r in site.store.decisions(game) if r.decision.source == "human"])
    assert [row.decision.move.text for row in made] == ["狼" * 1000]


def test_a_restart_returns_people_to_their_seats_unless_the_host_stopped_the_game(serve):
    first = serve()
    game, (wolf, seer) = first.with_friends("werewolf", "seer")
    stopped, (idle, _) = first.with_friends("werewolf", "seer")
    old = first.turn(wolf)
    first.answer(seer, first.turn(seer))
    until(lambda: any(row.decision.source == "human" for row in first.store.decisions(game)))
    first.turn(idle)
    first.control(stopped, "stop")
    first.close()

    site = serve()
    assert site.turn(wolf)["question"] == old["question"]
    assert "that turn is over" in site.answer(wolf, old)
    assert site.ask("seat", seer)["turn"] is None
    assert site.ask("seat", idle)["state"]["status"] == "stopped"


def test_an_mcp_client_plays_the_seat_of_its_link_and_no_other(site):
    made = site.ask("start", humans=["seer", "villager"])
    seer, _ = (person["token"] for person in site.ask("lobby", made["lobby"])["people"])
    site.control(made["id"], "resume", speed=0)

    async def check(token):
        async with mcp.Client(f"{site.url}/mcp/{token}") as client:
            now = (await client.call_tool("wait_for_turn", {})).structured_content
            await client.call_tool(now["tool"], move(target=now["choices"][0]))

    asyncio.run(check(seer))
    until(lambda: "The check shows" in json.dumps(site.ask("seat", seer)["lines"]))
    for token in (made["lobby"], "made-up"):
        with pytest.RaisesGroup(mcp.MCPError, flatten_subgroups=True):
            asyncio.run(check(token))


def test_the_mcp_command_relays_the_seat_of_a_link(site, wolfagents_cli):
    made = site.ask("start", humans=["seer", "villager"])
    seer, _ = (person["token"] for person in site.ask("lobby", made["lobby"])["people"])
    site.control(made["id"], "resume", speed=0)

    async def check():
        args = ["-m", "wolfagents_ui", "mcp", "--link", f"{site.url}/#/seat/{seer}"]
        command = mcp.StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
        async with mcp.Client(mcp.stdio_client(command, sys.__stderr__)) as client:
            assert "check_identity" in {tool.name for tool in (await client.list_tools()).tools}
            now = (await client.call_tool("wait_for_turn", {})).structured_content
            await client.call_tool(now["tool"], move(target=now["choices"][0]))

    asyncio.run(check())
    until(lambda: "The check shows" in json.dumps(site.ask("seat", seer)["lines"]))
    link = f"{site.url}/#/seat/made-up"
    for more, said in (((), "opens no seat"), (("--model", "random"), "takes no other option")):
        refused = wolfagents_cli("mcp", "--link", link, *more)
        assert (refused.returncode, said in refused.stderr) == (2, True)


def test_the_lobby_waits_for_the_host(site):
    made = site.ask("start", humans=["random", "witch"])
    mine, theirs = site.ask("lobby", made["lobby"])["people"]
    assert site.ask("seat", theirs["token"])["state"]["status"] == "lobby"
    assert [p["joined"] for p in site.ask("lobby", made["lobby"])["people"]] == [False, True]
    assert site.refusal("lobby", mine["token"]) == site.refusal("seat", made["lobby"]) == "no_link"
    seat = site.ask("seat", theirs["token"])["view"]
    assert site.store.game(made["id"]).setup.seats[seat].role == "witch"
    assert site.store.events(made["id"]) == []


def test_off_loopback_a_link_opens_its_seat_and_then_its_replay_alone(serve):
    site = serve(token="t0ken")
    other = site.played()
    game, links = site.with_friends("werewolf", "seer")
    site.turn(links[0])
    assert served(site, other, {}) == {"alive"}
    assert served(site, other, {"authorization": "Bearer wrong"}) == {"alive"}
    friend, seated = {"x-link": links[0]}, {"alive", "seat", "move", "transcribe", "understand"}
    assert served(site, game, friend) == served(site, other, friend) == seated

    play_out(site, game, links)
    assert site.ask("watch", game=game)["view"] == "@god"
    replay = {"watch", "spans", "span", "export_html", "follow", "trace", "speak", "review"}
    assert served(site, game, friend) == seated | replay
    assert served(site, other, friend) == seated


@pytest.mark.parametrize(
    ("host", "bound", "name", "asks"),
    [
        ("localhost", "127.0.0.1", "localhost", False),
        ("::1", "::1", "[::1]", False),
        ("0.0.0.0", "0.0.0.0", "127.0.0.1", True),
        ("table.example", "192.0.2.7", "table.example", True),
    ],
)
def test_any_host_but_loopback_gets_a_token(host, bound, name, asks):
    shown, token = entrance(host, bound)
    assert (shown, token is not None) == (name, asks)


def test_other_sites_pages_are_refused(site):
    stored = site.store.games()
    for headers in [
        {"origin": "http://elsewhere.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "same-site"},
        {"host": f"elsewhere.example:{site.port}"},
    ]:
        for way in ("run/start", "call/start", "queue/join", "queue/data"):
            sent = site.http.post(f"/gradio_api/{way}", json={"data": [{}]}, headers=headers)
            assert sent.status_code == 403
    assert len(site.store.games()) == len(stored)
    assert "data" in site.send("history", [{}], {"origin": site.url})


def test_nothing_of_gradio_but_its_queue_is_served(site):
    for path in ("upload", "file=games.sqlite3", "deep_link", "component_server", "heartbeat/a"):
        assert site.http.get(f"/gradio_api/{path}").json()["title"] == "no_route"
    file = {"path": f"{site.url}/", "meta": {"_type": "gradio.FileData"}}
    assert site.send("alive", [file])["title"] == "no_route"
    assert site.http.post("/gradio_api/run/alive", content=b"{").json()["title"] == "not_json"
    assert site.http.get("/").headers["content-security-policy"].startswith("default-src 'self';")
    assert site.http.get("/config").json()["analytics_enabled"] is False
