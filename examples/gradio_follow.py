"""Start a game on a running dashboard, follow it, and fetch its trace, with `gradio_client`.

wolfagents --no-browser
python examples/gradio_follow.py [URL [ACCESS_TOKEN]]
"""

import sys
from collections import Counter

from gradio_client import Client  # type: ignore[import-untyped]


def main(url: str = "http://127.0.0.1:7860", token: str = "") -> None:
    # A server that isn't on loopback prints an access token when it starts.
    headers = {"Authorization": f"Bearer {token}"} if token else None
    client = Client(url, headers=headers, verbose=False, analytics_enabled=False)

    game = client.predict({"seed": 7, "speed": 0}, api_name="/start")["id"]
    for event in client.submit(game, "public", api_name="/follow"):
        print(event.get("text") or f"Game {game} is {event['status']}.")

    spans = client.predict(game, api_name="/trace")["spans"]
    print(dict(Counter(span["name"].split()[0] for span in spans)))
    client.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
