"""Players' words, reasoning and moves leave the machine only on an explicit opt-in."""

import json
import os
from typing import Any

Json = dict[str, Any]

_OPT_IN = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_RAW = ("wolfagents.request", "wolfagents.reply")  # our own copies, which never leave
_CONTENT = (
    "gen_ai.output.messages",
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.call.result",
    "wolfagents.draft",
    "wolfagents.detail",
)


def exportable(attributes: Json) -> Json:
    wanted = os.environ.get(_OPT_IN, "").strip().lower() in (
        "true",
        "1",
        "span_only",
        "span_and_event",
    )
    left_out = _RAW if wanted else _RAW + _CONTENT
    kept = {name: value for name, value in attributes.items() if name not in left_out}
    if wanted and (request := attributes.get("wolfagents.request")):
        kept["gen_ai.input.messages"] = json.dumps(
            _messages(json.loads(request)), ensure_ascii=False
        )
    return kept


def _messages(request: Json) -> list[Json]:
    """A Chat Completions or Responses request, in the shape of the GenAI conventions."""
    system = [{"role": "system", "content": request["instructions"]}] if "input" in request else []
    return [
        _in_parts(message) for message in system + (request.get("input") or request["messages"])
    ]


def _in_parts(message: Json) -> Json:
    content = message.get("content") or message.get("output") or ""
    text = content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
    if message.get("role") == "tool" or "output" in message:
        call_id = message.get("tool_call_id") or message["call_id"]
        return {
            "role": "tool",
            "parts": [{"type": "tool_call_response", "id": call_id, "response": text}],
        }
    calls = [{"id": call["id"], **call["function"]} for call in message.get("tool_calls", ())]
    if "arguments" in message:
        calls = [
            {"id": message["call_id"], "name": message["name"], "arguments": message["arguments"]}
        ]
    parts = [{"type": "text", "content": text}] if text else []
    parts += [{"type": "tool_call", **call} for call in calls]
    return {"role": message.get("role", "assistant"), "parts": parts}
