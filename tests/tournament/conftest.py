import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from mock_llm import call

from wolfagents_evals.bench.replies import reply


def answer(request):
    if request["model"] != "judge":
        return reply(request)
    return {"choices": [{"message": {"tool_calls": [call("verdict", {"leak": False})]}}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            number = len(server.requests)
            server.busy += 1
            server.busiest = max(server.busiest, server.busy)
        status = server.before(number) or 200
        body = json.dumps(answer(request) | {"usage": server.usage} if status == 200 else {})
        with server.lock:
            server.busy -= 1
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Endpoint(ThreadingHTTPServer):
    """Makes valid moves. `before(number)` runs ahead of each reply, and may return a status."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.lock, self.requests, self.busy, self.busiest = threading.Lock(), [], 0, 0
        self.before = lambda number: None
        self.usage = {"prompt_tokens": 100, "completion_tokens": 10, "prompt_cache_hit_tokens": 60}

    def handle_error(self, *_):
        """Clients hang up when a tournament stops."""


@pytest.fixture
def endpoint():
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
