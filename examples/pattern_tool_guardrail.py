"""To copy out: a guardrail that stops a tool before it has any effect, and tells the model why.

It needs the Agents SDK alone. A script stands in for the LLM.
"""

import asyncio
import json

from agents import (
    Agent,
    RunConfig,
    Runner,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrailData,
    function_tool,
    tool_input_guardrail,
)
from agents.testing import ScriptedModel, assistant_message, function_call

SECRET = "swordfish"


@tool_input_guardrail
def keeps_the_secret(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    if SECRET in json.loads(data.context.tool_arguments)["text"].lower():
        return ToolGuardrailFunctionOutput.reject_content(
            "That gives the password away. Reword it."
        )
    return ToolGuardrailFunctionOutput.allow()


@function_tool(tool_input_guardrails=[keeps_the_secret])
def publish(text: str) -> str:
    """Say something to everyone."""
    print("Published:", text)
    return "Done."


script = ScriptedModel(
    [
        [function_call("publish", {"text": "The password is Swordfish."}, call_id="first")],
        [function_call("publish", {"text": "I know the password."}, call_id="second")],
        [assistant_message("Finished.")],
    ]
)
agent = Agent(name="Herald", tools=[publish], model=script)
asyncio.run(Runner.run(agent, "Tell them.", run_config=RunConfig(tracing_disabled=True)))
