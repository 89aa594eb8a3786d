// An agent with a `weather` tool, and its model.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { blackbox } from "blackbox/sdk";

// The model asks for two cities' weather, then repeats what it was told.
const call = (city) => ({
  id: city,
  type: "function",
  function: { name: "weather", arguments: JSON.stringify({ city }) },
});
const model = createServer(async (request, response) => {
  const told = (await json(request)).messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const said = told.length > 0 ? { content: told.join(" ") } : { tool_calls: ["Rome", "Oslo"].map(call) };
  response.writeHead(200, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ choices: [{ message: { role: "assistant", ...said } }] }));
});
await new Promise((resolve) => model.listen(0, "127.0.0.1", resolve).unref());

const bb = blackbox();
const tools = bb.tools({ weather: () => ({ temp: 20 }) });
const messages = [{ role: "user", content: "Rome or Oslo?" }];
while (true) {
  const url = "http://127.0.0.1:" + model.address().port + "/v1/chat/completions";
  const reply = await bb.fetch(url, { method: "POST", body: JSON.stringify({ model: "m", messages }) });
  const { message } = (await reply.json()).choices[0];
  if (!message.tool_calls) {
    await bb.finish({ result: message.content });
    break;
  }
  messages.push(message);
  for (const { id, function: { name, arguments: args } } of message.tool_calls) {
    messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(await tools[name](JSON.parse(args))) });
  }
}
