// A stand-in for a model, so that the examples run with no key and no network. It speaks Anthropic's Messages API and
// OpenAI's Chat Completions, and knows one trick: ask for each city's weather, then compare what the tools returned.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import process from "node:process";
import { json } from "node:stream/consumers";

/** Client options: none when the key is set, and otherwise those for a stand-in on this machine. */
export async function realModelOrStandIn(keyVariable) {
  if (process.env[keyVariable]) return {};
  console.error(`${keyVariable} is not set, so a local stand-in plays the model.`);
  const server = createServer(async (request, response) => {
    const speak = request.url.endsWith("/messages") ? anthropicReply : openAiReply;
    const reply = speak(await json(request));
    response.writeHead(200, { "content-type": "application/json", connection: "close" }).end(JSON.stringify(reply));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return { apiKey: "none", baseURL: `http://127.0.0.1:${server.address().port}` };
}

/** Either the cities to look up, or the answer. */
export function think(question, results) {
  const cities = question.match(/(\p{Lu}\p{L}+) or (\p{Lu}\p{L}+)/u)?.slice(1);
  if (!cities) return { text: "Name two cities, and I will compare them." };
  if (results.length < cities.length) return { cities };

  const reports = cities.map((city, at) => ({ city, ...parse(results[at]) }));
  const unknown = reports.find(({ sky }) => typeof sky !== "string");
  if (unknown) return { text: `I cannot say: there is no forecast for ${unknown.city}.` };
  const isFine = ({ sky }) => /sun|clear/.test(sky);
  const [best] = reports.filter(isFine).sort((a, b) => b.tempC - a.tempC);
  const has = ({ city, sky }) => `${city} has ${sky === "storm" ? "a storm" : sky}`;
  if (!best) return { text: `Neither is great; ${reports.map(has).join(" and ")}.` };
  const other = reports.find((report) => report !== best);
  const beaten = isFine(other) ? `${other.tempC}°C` : other.sky;
  return { text: `${best.city}: ${best.tempC}°C and ${best.sky} beats ${other.city}'s ${beaten}.` };
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}

const newId = (prefix) => prefix + randomUUID().replaceAll("-", "");

function anthropicReply({ model, messages }) {
  const results = messages.flatMap(({ content }) => content).filter((block) => block.type === "tool_result");
  const { text, cities } = think(messages[0].content, results.map((block) => block.content));
  const calls = cities?.map((city) => ({
    type: "tool_use",
    id: newId("toolu_"),
    name: "get_weather",
    input: { city },
  }));
  return {
    id: newId("msg_"),
    type: "message",
    role: "assistant",
    model,
    content: calls ?? [{ type: "text", text }],
    stop_reason: calls ? "tool_use" : "end_turn",
    usage: { input_tokens: 40 * messages.length, output_tokens: 20 },
  };
}

function openAiReply({ model, messages }) {
  const said = (role) => messages.filter((message) => message.role === role).map(({ content }) => content);
  const { text = null, cities } = think(said("user")[0], said("tool"));
  const calls = cities?.map((city) => ({
    id: newId("call_"),
    type: "function",
    function: { name: "get_weather", arguments: JSON.stringify({ city }) },
  }));
  const message = { role: "assistant", content: text, tool_calls: calls };
  return {
    id: newId("chatcmpl-"),
    object: "chat.completion",
    model,
    choices: [{ index: 0, message, finish_reason: calls ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: 40 * messages.length, completion_tokens: 20 },
  };
}
