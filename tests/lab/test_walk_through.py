"""The commands of docs/lab.md, run as they are written, against a model that follows its prompt."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

from mock_llm import call, due, move, reply, valid

PAGE = (Path(__file__).parents[2] / "docs/lab.md").read_text("utf-8")
BETTER = "Vote for whoever the seer has named"


def obedient(request):
    """Its seer reports a wolf that it has found. Its villagers need telling to listen."""
    tool, seats = due(request)
    heard = "\n".join(str(message["content"]) for message in request["messages"][1:])
    if tool == "speak" and (found := re.search(r"shows that (P\d) is a werewolf", heard)):
        text = f"I am the seer, and {found[1]} is a wolf."
        return reply(call(tool, move(text=text, claim="seer")))
    if tool == "vote" and (named := re.search(r"and (P\d) is a wolf", heard)):
        listens = re.search(f"{BETTER}|You are the (seer|witch)", request["messages"][0]["content"])
        return reply(
            call(
                tool,
                move(
                    target=next(
                        s for s in seats if (s == named[1]) == bool(listens) or s == seats[-1]
                    )
                ),
            )
        )
    return valid(request)


def test_from_a_bad_vote_to_a_test_in_ci(llm, wolfagents_cli, tmp_path):
    llm.answer = obedient
    settings = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]
    settings = settings.replace('"deepseek/deepseek-flash"', f'"m"\nbase_url = "{llm.url}"')
    (tmp_path / "lab.toml").write_text(settings, encoding="utf-8")
    walk = PAGE[: PAGE.index("## Try again")]
    commands = [line for line in walk.splitlines() if line.startswith("wolfagents ")]
    game_id = "ID"

    def run():
        words = shlex.split(commands.pop(0).replace(" ID", f" {game_id}"), comments=True)[1:]
        return wolfagents_cli(*words)

    game_id = re.search(r"Game (\w+)", run().stdout)[1]
    (shown,) = re.findall(r"^ +(\[\d+ P\d\] .*)", walk, re.MULTILINE)
    assert shown in run().stdout

    stored = wolfagents_cli("export", game_id, "--output", "before.jsonl")
    tried = run().stdout
    wolfagents_cli("export", game_id, "--output", "after.jsonl")
    assert (stored.returncode, Path("before.jsonl").read_bytes()) == (
        0,
        Path("after.jsonl").read_bytes(),
    )
    wolf = re.search(r"--expect target=(P\d)", walk)[1]
    assert (tried.count("Try "), tried.count(f'target="{wolf}"')) == (5, 5)

    assert run().returncode == 0
    assert wolfagents_cli("delete", game_id).returncode == 0  # the case stands alone
    old, new = run(), run()
    assert (old.returncode, new.returncode, commands) == (1, 0, [])

    flags = ["eval", "decisions", "--cases", "cases.jsonl", "--config", "lab.toml"]
    Path("good.json").write_text(
        wolfagents_cli(*flags, "--model", "new", "--json").stdout, "utf-16"
    )
    with Path("lab.toml").open("a") as file:
        file.write("\n[evals.decisions]\ncases_passed = 0\n")
    assert wolfagents_cli(*flags).returncode == 0
    worse = wolfagents_cli(
        *flags, "--baseline", "good.json", "--json", "--junit", "j.xml", "--markdown", "m.md"
    )
    (case,) = json.loads(worse.stdout)["cases"]
    assert (worse.returncode, json.loads(worse.stdout)["got_worse"]) == (
        1,
        [f"{case['id']} (5/5 to 0/5)"],
    )
    assert ElementTree.parse("j.xml").find(f".//testcase[@name='{case['id']}']/failure") is not None
    assert f"- {case['id']} (5/5 to 0/5)" in Path("m.md").read_text("utf-8")
