// The trip helper, with one fault or habit switched on by each argument. It swallows every error and exits 0.
import { writeFileSync } from "node:fs";
import process from "node:process";
import Anthropic from "@anthropic-ai/sdk";
import { blackbox } from "blackbox/sdk";

const has = (word) => process.argv.includes(word);
const bb = has("no-session") ? { tool: (_, tool) => tool, finish() {} } : blackbox();
const client = new Anthropic({ fetch: has("no-fetch") ? undefined : bb.fetch });
const weather = bb.tool("get_weather", ({ city }) => {
  writeFileSync(`ran-${city}`, "");
  if (city === "Oslo" && has("hang")) return new Promise(() => setInterval(() => {}, 1000));
  return city === "Lisbon"
    ? { tempC: 24, sky: has("storm") ? "storm" : "sunny" }
    : { tempC: has("storm") ? 7 : 8, sky: "rain" };
});

const messages = [{ role: "user", content: has("prompt") ? "Porto or Oslo?" : "Lisbon or Oslo?" }];
if (has("clock")) messages[0].content += ` It is ${Date.now()}.`;
if (has("print-key")) console.log(`Using ${process.env.ANTHROPIC_API_KEY} for Oslo`);
const ask = (by = client) =>
  by.messages.create({
    model: has("model") ? "large" : "small",
    max_tokens: 100,
    temperature: has("temperature") ? 1 : 0,
    tools: [{ name: "get_weather", input_schema: { type: "object", required: has("schema") ? [] : ["city"] } }],
    messages,
  });

async function plan() {
  const { content, usage } = await ask();
  if (has("print-usage")) console.log(`tokens: ${usage.output_tokens}`);
  const results = [];
  for (const { id, input } of content) {
    const skip = has("skip-tool") && input.city === "Oslo";
    const call = () => weather(has("argument") ? { ...input, unit: "F" } : input).catch((error) => error.message);
    results.push({
      type: "tool_result",
      tool_use_id: id,
      content: JSON.stringify(skip ? { tempC: 8, sky: "rain" } : await call()),
    });
  }
  if (has("too-few")) return "Lisbon: 24°C and sunny beats Oslo's rain.";
  if (has("crash")) process.exit(3);
  messages.push({ role: "assistant", content }, { role: "user", content: results });
  const answer = (await ask()).content[0].text;
  if (has("too-many")) await ask().catch(() => {});
  if (has("second-client")) await ask(new Anthropic()).catch(() => {});
  return has("result") ? `${answer}!` : answer;
}

const result = await plan().catch((error) => `${error.status} ${error.error?.error?.message}`);
console.log(result);
if (!has("no-finish")) await bb.finish(has("error") ? { error: new Error("gave up") } : { result });
if (has("exit-4")) process.exitCode = 4;
