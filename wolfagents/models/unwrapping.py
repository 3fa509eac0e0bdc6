"""Finds whole JSON and whole calls in a model's text. It never completes a cut-off one."""

import ast
import json
import re
import warnings
from typing import Any

from wolfagents.models.context import Json
from wolfagents.servers import loads
from wolfagents_tools.table import UpdateBelief

_FENCE = re.compile(r"```(?:\w+\s)?(.*?)```", re.DOTALL)
_TAGGED = re.compile(r"<tool_calls?>(.*?)(?:</tool_calls?>|\Z)", re.DOTALL)
_NAMED = re.compile(r"(\w+)\s*\(?(\{.*\})\)?", re.DOTALL)
_NAME_BEFORE = re.compile(r"(?:(\w+)\(|(?:^|[\n>\]])(\w+))\s*\Z")
_KEY = r'"\w+"\s*:'
_STRING = re.compile(rf'({_KEY}\s*")(.*?)(?="\s*(?:,\s*{_KEY}|[}}\]][}}\]\s]*\Z))', re.DOTALL)
_LONGEST_SEARCHED = 20_000  # characters; searching takes time by the square


def arguments_in(given: Any) -> Json | None:
    for _ in range(3):  # encoded once is right; twice happens
        if isinstance(given, str):
            given = _unwrap(given)
    return given if isinstance(given, dict) else None


def calls_in_text(text: str) -> list[tuple[str, Any]]:
    """Each call's name and arguments."""
    calls: list[tuple[str, Any]] = []
    for block in _TAGGED.findall(text) or _FENCE.findall(text) or [text]:
        value = _unwrap(block) or loads(f"[{block}]") or _named(block) or _python(block)
        calls += filter(None, map(_as_call, value if isinstance(value, list) else [value]))
    return calls or _among_prose(text)


def _as_call(value: Any) -> tuple[str, Any] | None:
    function = value.get("function", value) if isinstance(value, dict) else None
    if isinstance(function, dict) and "name" in function and len(function) > 1:
        return str(function["name"]), function.get("arguments", function.get("parameters"))
    return None


def _unwrap(text: str) -> Any:
    fenced = _FENCE.fullmatch(text.strip())
    text = fenced[1] if fenced else text
    value = loads(text)
    if value is None and len(text) <= _LONGEST_SEARCHED:
        return loads(_STRING.sub(_escape_quotes, text))
    return value


def _escape_quotes(string: re.Match[str]) -> str:
    """Only quotes in pairs, and none round a key: a private field must not join a speech."""
    escaped, count = re.subn(r'(?<!\\)"', r'\\"', string[2])
    return string[0] if count % 2 or re.search(_KEY, string[2]) else string[1] + escaped


def _among_prose(text: str) -> list[tuple[str, Any]]:
    """One call under a heading, in odd tags or in a sentence. Two different moves are no move."""
    calls: list[tuple[str, Any]] = []
    end = 0
    while len(text) <= _LONGEST_SEARCHED and (start := text.find("{", end)) >= 0:
        try:
            stop = json.JSONDecoder(strict=False).raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            stop = text.rfind("}") + 1  # it may be whole but for its quotes
        value, name = _unwrap(text[start:stop]), _NAME_BEFORE.search(text[end:start][-200:])
        call = _as_call(value) or (name and value and (name[1] or name[2], value))
        if not call:
            return []
        calls, end = calls if call in calls else [*calls, call], stop
    return calls if sum(name != UpdateBelief.name for name, _ in calls) <= 1 else []


def _named(text: str) -> Json | None:
    """A call written as `vote {"target": "P3", ...}`, with or without brackets."""
    named = _NAMED.fullmatch(text.strip())
    arguments = named and loads(named[2])
    return {"name": named[1], "arguments": arguments} if named and arguments else None


def _python(text: str) -> Any:
    """Calls written as `vote(target=P3, ...)`, as Llama and small models do. Nothing is run."""

    def value(node: ast.expr) -> Any:
        return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)

    def call(node: ast.expr) -> Json:
        if not isinstance(node, ast.Call) or node.args or not isinstance(node.func, ast.Name):
            raise ValueError
        return {"name": node.func.id, "arguments": {k.arg: value(k.value) for k in node.keywords}}

    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes in the model's strings
            found = [s.value for s in ast.parse(text.strip()).body if isinstance(s, ast.Expr)]
        return loads(json.dumps([call(n) for each in found for n in getattr(each, "elts", [each])]))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None
