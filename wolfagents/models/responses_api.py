"""Chat Completions to and from the Responses API, for models that take tools only there."""

import json

from wolfagents.models.backend import CallFailed, Json, Reply


def request(chat: Json) -> Json:
    items: list[Json] = []
    for message in chat["messages"]:
        if message["role"] == "tool":
            output = {"call_id": message["tool_call_id"], "output": message["content"]}
            items.append({"type": "function_call_output", **output})
        elif message.get("content"):
            items.append({"role": message["role"], "content": message["content"]})
        for call in message.get("tool_calls", ()):
            items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
    tools = [{"type": "function", "strict": False, **tool["function"]} for tool in chat["tools"]]
    rest = {
        "max_output_tokens" if name in ("max_tokens", "max_completion_tokens") else name: value
        for name, value in chat.items()
        if name != "messages"
    }
    return rest | {"input": items, "tools": tools, "store": False}


def reply(body: str) -> str:
    try:
        response = json.loads(body)
        output, used = response["output"], response.get("usage") or {}
        message = {
            "content": "".join(
                part.get("text", "") for item in output for part in item.get("content") or ()
            ),
            "tool_calls": [
                {"id": item["call_id"], "function": {k: item[k] for k in ("name", "arguments")}}
                for item in output
                if item["type"] == "function_call"
            ],
        }
        usage = {
            "prompt_tokens": used.get("input_tokens"),
            "completion_tokens": used.get("output_tokens"),
            "prompt_tokens_details": used.get("input_tokens_details"),
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CallFailed("broken_reply", body) from None
    if response.get("status") == "incomplete":
        raise CallFailed("content_filter" if "content_filter" in body else "length")
    return Reply.of(message, usage).body
