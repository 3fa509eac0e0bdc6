"""The benchmark's endpoint. It has a process of its own, so its CPU time is never counted.

It prints its port, and stops when its stdin closes, so it can't outlive the benchmark.
"""

import asyncio
import json
import socket
import sys
import threading
import time
from collections import deque
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response

from wolfagents_evals.bench.replies import reply

app = FastAPI()
_log: deque[dict[str, Any]] = deque(maxlen=20_000)


@app.post("/{delay}/chat/completions")
async def complete(delay: float, request: Request) -> Response:
    arrived, body = time.monotonic(), await request.body()
    answer = json.dumps(reply(json.loads(body)))
    await asyncio.sleep(arrived + delay - time.monotonic())
    _log.append({"arrived": arrived, "answered": time.monotonic(), "body": body.decode()})
    return Response(answer, media_type="application/json")


@app.post("/drain")
async def drain() -> Response:
    """The calls since the last drain."""
    calls = json.dumps(sorted(_log, key=lambda call: call["arrived"]))
    _log.clear()
    return Response(calls, media_type="application/json")


def main() -> None:
    config = uvicorn.Config(app, lifespan="off", log_level="error", timeout_keep_alive=600)
    server = uvicorn.Server(config)

    def stop_with_parent() -> None:
        sys.stdin.read()
        server.should_exit = server.force_exit = True

    # asyncio turns off Nagle's algorithm, and its 40 ms stalls, only if the protocol is named.
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen(1024)
        print(listener.getsockname()[1], flush=True)
        threading.Thread(target=stop_with_parent, daemon=True).start()
        server.run([listener])


if __name__ == "__main__":
    main()
