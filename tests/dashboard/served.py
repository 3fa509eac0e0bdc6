"""The dashboard on a loopback port, with a plain HTTP client for it."""

import asyncio
import json
import socket
import threading
import time
from contextlib import contextmanager
from functools import cache

import httpx

from wolfagents.settings import Config
from wolfagents.store.record import Store
from wolfagents_ui.dashboard.server import Server, create_app

_tls = cache(httpx.create_ssl_context)  # slow to make, and never used


def until(read, seconds=60):
    """What `read` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.04)
    return value


class Client:
    def __init__(self, url, token=None):
        self.url = url
        headers = {"authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=60, verify=_tls())

    def send(self, name, data, headers=None):
        """Gradio's answer. An endpoint that streams gives its first message."""
        return self.http.post(
            f"/gradio_api/run/{name}", json={"data": data}, headers=headers
        ).json()

    def attempt(self, name, link="", /, speaking="en", **args):
        return self.send(name, [args], {"x-link": link, "x-lang": speaking})

    def ask(self, name, link="", /, **args):
        answer = self.attempt(name, link, **args)
        assert "data" in answer, answer
        return answer["data"][0]

    def refusal(self, name, link="", /, **args):
        return self.attempt(name, link, **args).get("title")

    @contextmanager
    def stream(self, name, link="", /, **args):
        """An endpoint's messages as the queue sends them."""
        path, headers = f"/gradio_api/call/{name}", {"x-link": link}
        event = self.http.post(path, json={"data": [args]}, headers=headers).json()["event_id"]

        def messages(lines):
            for line in lines:
                if line == "event: generating":
                    yield from filter(None, json.loads(next(lines).removeprefix("data: ")))

        with self.http.stream("GET", f"{path}/{event}") as response:
            yield messages(response.iter_lines())

    def control(self, game, action, **more):
        return self.ask("control", game=game, action=action, **more)

    def status(self, game):
        return self.ask("watch", game=game, view="@public", after=10**6)["state"]["status"]

    def with_friends(self, *roles, **launch):
        """A started game's id, and each person's link."""
        made = self.ask("start", humans=roles, **launch)
        people = self.ask("lobby", made["lobby"])["people"]
        self.control(made["id"], "resume", speed=0)
        return made["id"], [person["token"] for person in people]

    def turn(self, link):
        return until(lambda: self.ask("seat", link, after=10**6)["turn"])

    def answer(self, link, turn, **args):
        """Make the first legal move. Returns why it was refused, if it was."""
        choice = turn["choices"][0]
        needed = (field for field in choice["fields"] if not field["optional"])
        first = {f["name"]: f["values"][0][0] if f["values"] else "I agree." for f in needed}
        move = {"tool": choice["tool"], "args": choice["fixed"] | first | args}
        return self.attempt("move", link, turn=turn["token"], **move).get("error")


class Served(Client):
    def __init__(self, token=None, port=0, folder=None, **settings):
        self.store = Store(folder)
        config = Config.load(**{"night_seconds": 0} | settings)
        listener = socket.create_server(("127.0.0.1", port))
        self.port = listener.getsockname()[1]

        async def run():  # built outside a running loop, Gradio opens loops that it never closes
            self._server = Server(create_app(config, self.store, token), log_config=None)
            await self._server.serve([listener])

        self._thread = threading.Thread(target=lambda: asyncio.run(run()))
        self._thread.start()
        super().__init__(f"http://127.0.0.1:{self.port}", token)
        self.http.get("/")

    def finish(self, game):
        until(lambda: self.store.game(game).winner)
        return game

    def played(self, **launch):
        return self.finish(self.ask("start", **{"speed": 0, "seed": 3} | launch)["id"])

    def close(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()
        self.store.__exit__()
