"""The dashboard on a loopback port, with a plain HTTP client for it."""

import asyncio
import socket
import threading
import time

import httpx
import uvicorn

from wolfagents.settings import Config
from wolfagents.store.record import Store
from wolfagents_ui.dashboard.server import create_app


def until(read, seconds=60):
    """What `read` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class Client:
    def __init__(self, url, token=None):
        self.url = url
        headers = {"authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=f"{url}/_api", headers=headers, timeout=60)

    def get(self, path, link="", **params):
        response = self.http.get(path, params=params, headers={"x-link": link})
        assert response.is_success, response.text
        return response.json()

    def post(self, path, **body):
        response = self.http.post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    def control(self, game, action, **more):
        return self.post(f"/games/{game}/control", action=action, **more)

    def status(self, game):
        return self.get(f"/games/{game}", after=10**6)["state"]["status"]

    def finish(self, game):
        until(lambda: self.status(game) == "finished")
        return game

    def played(self, **launch):
        return self.finish(self.post("/games", **{"speed": 0, "seed": 3} | launch)["id"])

    def with_friends(self, *roles, **launch):
        """A started game's id, and each person's link."""
        made = self.post("/games", humans=roles, **launch)
        people = self.get("/lobby", made["lobby"])["people"]
        self.control(made["id"], "resume", speed=0)
        return made["id"], [person["token"] for person in people]

    def turn(self, link):
        return until(lambda: self.get("/seat", link).get("turn"))

    def answer(self, link, turn, **args):
        """Make the first legal move."""
        choice = turn["choices"][0]
        needed = (field for field in choice["fields"] if not field["optional"])
        first = {f["name"]: f["values"][0][0] if f["values"] else "I agree." for f in needed}
        body = {"turn": turn["token"], "tool": choice["tool"]}
        body["args"] = choice["fixed"] | first | args
        return self.http.post("/seat", json=body, headers={"x-link": link})


class Served(Client):
    def __init__(self, token=None, port=0, **settings):
        self.store = Store()
        config = Config.load(**{"night_seconds": 0} | settings)
        listener = socket.create_server(("127.0.0.1", port))
        self.port = listener.getsockname()[1]

        async def run():  # built outside a running loop, Gradio opens loops that it never closes
            app = create_app(config, self.store, token)
            self._server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
            await self._server.serve([listener])

        self._thread = threading.Thread(target=lambda: asyncio.run(run()))
        self._thread.start()
        super().__init__(f"http://127.0.0.1:{self.port}", token)
        self.get("/texts")

    def close(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()
        self.store.__exit__()
