// The agent that the replay rows measure: Anthropic's SDK, and a tool that gives 2 KB of JSON on each turn.
import process from "node:process";
import { fileURLToPath } from "node:url";
import Anthropic from "@anthropic-ai/sdk";

const WORDS = "the harbour office logged every ship that left before dawn and none came back with less cargo".split(
  " ",
);

function readPage({ page }) {
  let text = "";
  for (let n = page; text.length < 2000; n = (n * 31 + 7) % 1009) text += `${WORDS[n % WORDS.length]} `;
  return { page, text: text.slice(0, 2000) };
}

export async function runAgent({ fetch, baseURL, tool = (_name, run) => run }) {
  const client = new Anthropic({ fetch, baseURL, apiKey: "none", maxRetries: 0 });
  const read = tool("read_page", readPage);
  const tools = [{ name: "read_page", input_schema: { type: "object", properties: { page: { type: "number" } } } }];
  const messages = [{ role: "user", content: "Read the book." }];
  while (true) {
    const { content } = await client.messages.create({ model: "bench", max_tokens: 1024, tools, messages });
    const [{ type, id, input, text }] = content;
    if (type === "text") return text;
    const result = { type: "tool_result", tool_use_id: id, content: JSON.stringify(await read(input)) };
    messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const bb = (await import("blackbox/sdk")).blackbox();
  await bb.finish({ result: await runAgent(bb) });
}
