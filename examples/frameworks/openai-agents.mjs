// The trip helper on the OpenAI Agents SDK, which takes `bb.fetch` through its OpenAI client.
import { Agent, run, setDefaultOpenAIClient, setTracingDisabled, tool } from "@openai/agents";
import { blackbox } from "blackbox/sdk";
import OpenAI from "openai";
import { z } from "zod";
import { realModelOrStandIn } from "../stand-in-model.mjs";
import { get_weather, INSTRUCTIONS, QUESTION, WEATHER_TOOL } from "../trip.mjs";

const bb = blackbox();
setDefaultOpenAIClient(new OpenAI({ fetch: bb.fetch, ...await realModelOrStandIn("OPENAI_API_KEY") }));
// Traces go to OpenAI past that client, so even a replay would send them.
setTracingDisabled(true);

const agent = new Agent({
  name: "Trip helper",
  model: "gpt-5-mini",
  instructions: INSTRUCTIONS,
  tools: [tool({
    name: "get_weather",
    description: WEATHER_TOOL.description,
    parameters: z.object({ city: z.string() }),
    execute: bb.tool("get_weather", get_weather),
  })],
});
const { finalOutput } = await run(agent, QUESTION);

console.log(finalOutput);
await bb.finish({ result: finalOutput });
