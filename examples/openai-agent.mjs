// The trip helper on OpenAI's SDK. The four lines that use `bb` are all that Blackbox needs.
import process from "node:process";
import { blackbox } from "blackbox/sdk";
import OpenAI from "openai";
import { realModelOrStandIn } from "./stand-in-model.mjs";
import { get_weather, INSTRUCTIONS, QUESTION, WEATHER_TOOL } from "./trip.mjs";

const bb = blackbox();
const client = new OpenAI({ fetch: bb.fetch, ...await realModelOrStandIn("OPENAI_API_KEY") });
const tools = bb.tools({ get_weather });

async function runTool({ id, function: call }) {
  const content = await tools[call.name](JSON.parse(call.arguments)).then(JSON.stringify, (error) => error.message);
  return { role: "tool", tool_call_id: id, content };
}

async function answer(question) {
  const messages = [{ role: "system", content: INSTRUCTIONS }, { role: "user", content: question }];
  while (true) {
    const { choices: [{ message }] } = await client.chat.completions.create({
      model: "gpt-5-mini",
      tools: [{ type: "function", function: WEATHER_TOOL }],
      messages,
    });
    if (!message.tool_calls?.length) return message.content;
    messages.push(message, ...await Promise.all(message.tool_calls.map(runTool)));
  }
}

try {
  const result = await answer(process.argv[2] ?? QUESTION);
  console.log(result);
  await bb.finish({ result });
} catch (error) {
  console.error(`The trip helper failed: ${error.message.split("\n")[0]}`);
  process.exitCode = 1;
}
