// The code under test. It takes its `fetch` and wraps its tool, and knows nothing of cassettes.
import Anthropic from "@anthropic-ai/sdk";
import { realModelOrStandIn } from "../stand-in-model.mjs";
import { get_weather, QUESTION, WEATHER_TOOL } from "../trip.mjs";

export async function planTrip(bb) {
  const client = new Anthropic({ fetch: bb.fetch, ...await realModelOrStandIn("ANTHROPIC_API_KEY") });
  const weather = bb.tool("get_weather", get_weather);
  const tools = [{ name: WEATHER_TOOL.name, input_schema: WEATHER_TOOL.parameters }];
  const messages = [{ role: "user", content: QUESTION }];
  const resultOf = async ({ id, input }) => ({
    type: "tool_result",
    tool_use_id: id,
    content: JSON.stringify(await weather(input)),
  });
  while (true) {
    const { content } = await client.messages.create({ model: "claude-haiku-4-5", max_tokens: 1024, tools, messages });
    const calls = content.filter((block) => block.type === "tool_use");
    if (calls.length === 0) return content[0].text;
    messages.push({ role: "assistant", content }, { role: "user", content: await Promise.all(calls.map(resultOf)) });
  }
}
