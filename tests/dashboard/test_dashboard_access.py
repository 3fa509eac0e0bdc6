"""Who may see and do what, tried with a plain HTTP client."""

import json

import httpx
import pytest
from dashboard.served import until

from wolfagents_ui.dashboard.routes import leaderboard, playing, reading, seats
from wolfagents_ui.dashboard.server import entrance

ROUTES = [
    (method, route.path)
    for module in (leaderboard, playing, reading, seats)
    for route in module.router.routes
    for method in route.methods
]


def served(site, game, headers):
    """The routes that don't refuse this visitor."""
    span = site.store.spans(game)[0].id
    answered = set()
    with httpx.Client(base_url=f"{site.url}/_api", headers=headers) as visitor:
        for method, path in ROUTES:
            address = path.format(game_id=game, span_id=span, tournament_id="none")
            # Such a body is turned down only after access has been granted, so nothing changes.
            body = {"unknown": 1} if method == "POST" else None
            response = visitor.request(method, address, json=body, params={"step": 0, "seat": "P1"})
            refusal = response.is_error and response.json()["refusal"]
            if refusal not in ("token", "secret", "no_link"):
                answered.add(f"{method} {path.replace('/games/{game_id}', 'GAME')}")
    return answered


def play_out(site, game, links):
    def move():
        for link in links:
            if turn := site.get("/seat", link).get("turn"):
                assert site.answer(link, turn).is_success
        return site.status(game) == "finished"

    until(move)


def test_a_game_with_people_opens_its_public_view_alone_until_it_ends(site):
    game, links = site.with_friends("werewolf", "seer")
    site.turn(links[0])
    assert {route for route in served(site, game, {}) if "GAME" in route} == {
        "GET GAME",
        "POST GAME/control",
        "POST GAME/delete",
    }
    news = site.get(f"/games/{game}")
    assert (news["view"], news["state"]["controls"]) == ("@public", ["speed", "stop"])
    for view in ["@god", *news["about"]["seats"]]:
        for link in ("", links[0]):
            asked = site.http.get(f"/games/{game}", params={"view": view}, headers={"x-link": link})
            assert asked.status_code == 403
    other, span = site.played(), site.store.spans(game)[0].id
    assert site.http.get(f"/games/{other}/spans/{span}").status_code == 404

    play_out(site, game, links)
    assert site.get(f"/games/{game}")["view"] == "@god"
    assert "GET GAME/export.html" in served(site, game, {})


def test_nothing_that_others_receive_changes_while_the_night_goes_on(site):
    game, (villager, *awake) = site.with_friends("villager", "werewolf", "seer", "witch")

    def received():
        return [site.get("/seat", villager), site.get(f"/games/{game}"), site.get("/games")]

    def next_turn():
        turns = ((link, site.get("/seat", link).get("turn")) for link in awake)
        return next(((link, turn) for link, turn in turns if turn), None)

    site.turn(awake[0])
    at_dusk, waited_for = received(), set()
    while len(waited_for) < 3:
        link, turn = until(next_turn)
        assert received() == at_dusk
        waited_for.add(link)
        site.answer(link, turn)
    assert at_dusk[0]["waiting"] == at_dusk[1]["waiting"] == {}
    sent, row = json.dumps(at_dusk), site.store.game(game)
    secrets = [str(row.setup.seed), row.trace_id, *awake, *(s.id for s in site.store.spans(game))]
    assert not [secret for secret in secrets if secret in sent]
    cards = [line["cards"] for line in at_dusk[0]["lines"] if "cards" in line][-1]
    assert [seat for seat, card in cards.items() if card["role"]] == [at_dusk[0]["view"]]


def test_the_models_named_tell_nothing_of_a_persons_role(site):
    game, _ = site.with_friends("seer", "villager", roles={"seer": "random"})
    assert site.store.game(game).setup.models == ["offline"]
    assert site.get(f"/games/{game}")["about"]["models"] == ["offline", "random"]


def test_only_the_seats_own_open_form_makes_a_move(site):
    game, (wolf, seer) = site.with_friends("werewolf", "seer")
    turn = site.turn(wolf)
    site.turn(seer)
    assert site.answer(seer, turn).status_code == 409
    assert site.answer("made-up", turn).status_code == 404
    assert site.answer(wolf, turn | {"token": "stale"}).status_code == 409
    assert "P99" in site.answer(wolf, turn, target="P99").json()["message"]
    assert "at most 1000" in site.answer(wolf, turn, text="x" * 1001).json()["message"]
    assert site.answer(wolf, turn, text="狼" * 1000).is_success
    assert site.answer(wolf, turn, text="A double click.").status_code == 409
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
    assert site.answer(wolf, old).status_code == 409
    assert "turn" not in site.get("/seat", seer)
    assert site.get("/seat", idle)["state"]["status"] == "stopped"


def test_the_lobby_waits_for_the_host(site):
    made = site.post("/games", humans=["random", "witch"])
    mine, theirs = site.get("/lobby", made["lobby"])["people"]
    assert site.get("/seat", theirs["token"])["state"]["status"] == "lobby"
    assert [p["joined"] for p in site.get("/lobby", made["lobby"])["people"]] == [False, True]
    assert site.http.get("/lobby", headers={"x-link": mine["token"]}).status_code == 404
    seat = site.get("/seat", theirs["token"])["view"]
    assert site.store.game(made["id"]).setup.seats[seat].role == "witch"
    assert site.store.events(made["id"]) == []


def test_off_loopback_a_link_opens_its_seat_and_then_its_replay_alone(serve):
    site = serve(token="t0ken")
    other = site.played()
    game, links = site.with_friends("werewolf", "seer")
    site.turn(links[0])
    assert served(site, other, {}) == {"GET /texts"}
    assert served(site, other, {"authorization": "Bearer wrong"}) == {"GET /texts"}
    friend, seated = {"x-link": links[0]}, {"GET /texts", "GET /seat", "POST /seat"}
    assert served(site, game, friend) == served(site, other, friend) == seated

    play_out(site, game, links)
    replay = {"GET GAME", "GET GAME/spans", "GET GAME/spans/{span_id}", "GET GAME/export.html"}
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
    for headers in [
        {"origin": "http://elsewhere.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "same-site"},
        {"host": f"elsewhere.example:{site.port}"},
    ]:
        assert site.http.post("/games", json={}, headers=headers).status_code == 403
        assert site.http.get("/games", headers=headers).status_code == 403
    assert site.store.games() == []
    assert site.http.get("/games", headers={"origin": site.url}).is_success
    assert site.http.post(f"{site.url}/gradio_api/upload").json()["refusal"] == "no_route"
    assert site.http.get(f"{site.url}/config").json()["analytics_enabled"] is False
