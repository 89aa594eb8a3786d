"""The trip helper in Python, with no Blackbox code. Record it with --proxy: see docs/proxy.md."""

import json
import sys

import anthropic

INSTRUCTIONS = "You help people choose a weekend trip. Check the weather first, then answer in one sentence."
QUESTION = "Should I go to Lisbon or Oslo this weekend?"
WEATHER_TOOL = {
    "name": "get_weather",
    "description": "The weekend's forecast for a city",
    "input_schema": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}
FORECASTS = {"Lisbon": {"tempC": 24, "sky": "sunny"}, "Oslo": {"tempC": 8, "sky": "rain"}}


def run_tool(call):
    result = {"type": "tool_result", "tool_use_id": call.id}
    city = call.input["city"]
    if city not in FORECASTS:
        return {**result, "content": f"No forecast for {city}", "is_error": True}
    return {**result, "content": json.dumps(FORECASTS[city])}


def answer(question):
    client = anthropic.Anthropic()
    messages = [{"role": "user", "content": question}]
    while True:
        reply = client.messages.create(
            model="claude-haiku-4-5", max_tokens=1024, system=INSTRUCTIONS, tools=[WEATHER_TOOL], messages=messages
        )
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": [run_tool(call) for call in calls]})


print(answer(sys.argv[1] if len(sys.argv) > 1 else QUESTION))
