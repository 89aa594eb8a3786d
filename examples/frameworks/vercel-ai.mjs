// The trip helper on the Vercel AI SDK. Every provider's create function takes a `fetch`.
import { createAnthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs, tool } from "ai";
import { blackbox } from "blackbox/sdk";
import { z } from "zod";
import { realModelOrStandIn } from "../stand-in-model.mjs";
import { get_weather, INSTRUCTIONS, QUESTION, WEATHER_TOOL } from "../trip.mjs";

const bb = blackbox();
const anthropic = createAnthropic({ fetch: bb.fetch, ...await realModelOrStandIn("ANTHROPIC_API_KEY") });

const { text } = await generateText({
  model: anthropic("claude-haiku-4-5"),
  system: INSTRUCTIONS,
  prompt: QUESTION,
  tools: {
    get_weather: tool({
      description: WEATHER_TOOL.description,
      inputSchema: z.object({ city: z.string() }),
      execute: bb.tool("get_weather", get_weather),
    }),
  },
  stopWhen: stepCountIs(5),
});

console.log(text);
await bb.finish({ result: text });
