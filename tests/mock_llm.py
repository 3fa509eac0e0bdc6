"""A Chat Completions server on loopback that makes valid moves unless a test says otherwise."""

import json
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

WORDS = ["quiet", "early", "vote", "claim", "story", "doubt", "reason", "table", "night", "odd"]
DROP = object()


@dataclass
class Raw:
    status: int
    body: str | dict | list
    headers: dict = field(default_factory=dict)


def call(name, arguments, **fields):
    text = json.dumps(arguments) if isinstance(arguments, dict) else arguments
    return {"id": "", "type": "function", "function": {"name": name, "arguments": text}} | fields


def reply(*calls, content=None, finish="stop", usage=None, **fields):
    message = {"role": "assistant", "content": content, "tool_calls": list(calls) or None, **fields}
    return Raw(200, {"choices": [{"message": message, "finish_reason": finish}], "usage": usage})


def streamed(answer, size=7):
    """The lines of the same reply as server-sent events, with its texts in small pieces."""

    def pieces(text):
        return [text[start : start + size] for start in range(0, len(text or ""), size)]

    (choice,) = answer.body["choices"]
    message = choice["message"]
    deltas = [{n: p} for n in ("reasoning_content", "content") for p in pieces(message.get(n))]
    for index, given in enumerate(message["tool_calls"] or ()):
        arguments = given["function"]["arguments"]
        first, *rest = (isinstance(arguments, str) and pieces(arguments)) or [arguments]
        calls = [given | {"function": given["function"] | {"arguments": first}}]
        calls += [{"function": {"arguments": piece}} for piece in rest]
        deltas += [{"tool_calls": [each | {"index": index}]} for each in calls]
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"delta": {}, "finish_reason": choice["finish_reason"]}]})
    chunks.append({"choices": [], "usage": answer.body["usage"]})
    return [*(f"data: {json.dumps(chunk)}\r\n\r\n" for chunk in chunks), "data: [DONE]\n\n"]


def error(status, message, **headers):
    return Raw(status, {"error": {"message": message}}, headers)


def move(**args):
    return {"reasoning": "Because.", "confidence": 0.8} | args


def due(request):
    """The tool and the seats that the last line of a request names."""
    last = request["messages"][-1]["content"].splitlines()[-1]
    return re.search(r"[a-z_]{4,}", last.removeprefix("Call"))[0], re.findall(r"P\d+", last)


def seat_of(request):
    return re.search(r"P\d+", request["messages"][1]["content"])[0]


def first_try(request):
    """An ask has a blank line before its question, and a rejection has none."""
    return "\n\n" in request["messages"][-1]["content"]


def valid(request):
    tool, seats = due(request)
    rng = Random(json.dumps(request["messages"]))
    args = {"target": seats[0]} if seats else {}
    if tool == "speak":
        args["text"] = "I think " + " ".join(rng.choices(WORDS, k=12))
    if tool == "negotiate":
        args["text"] = "Shall we?"  # in other words than a speech, or that would be a leak
    if tool == "use_potion":
        args = {"potion": "none", "target": None}
    return reply(call(tool, move(**args)), usage={"prompt_tokens": 100, "completion_tokens": 20})


class MockLLM(ThreadingHTTPServer):
    """Answers from `script` while it lasts, and then with `answer(request)`."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.answer = [], valid
        self.requests, self.headers, self.paths, self.bodies = [], [], [], []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hang(self, request):
        self.closing.wait(30)
        return DROP

    def handle_error(self, request, client_address):
        """A client that has timed out has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body) if "json" in self.headers["Content-Type"] else body
        server.requests.append(request)
        server.headers.append(dict(self.headers))
        server.bodies.append(body)
        server.paths.append(self.path)
        answer = server.script.pop(0) if server.script else server.answer
        answer = answer(request) if callable(answer) else answer
        if answer is DROP:
            return
        if isinstance(answer.body, Iterator):
            self.send_response(answer.status)
            self.end_headers()
            for piece in answer.body:
                self.wfile.write(piece.encode())
            return
        sent = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(sent), **answer.headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(sent)

    def log_message(self, *_):
        pass
