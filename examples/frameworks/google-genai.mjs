// The trip helper on Google's @google/genai, which takes `bb.fetch` in `httpOptions`.
import { GoogleGenAI } from "@google/genai";
import { blackbox } from "blackbox/sdk";
import { realModelOrStandIn } from "../stand-in-model.mjs";
import { get_weather, INSTRUCTIONS, QUESTION, WEATHER_TOOL } from "../trip.mjs";

const bb = blackbox();
const { apiKey, baseURL } = await realModelOrStandIn("GEMINI_API_KEY");
const client = new GoogleGenAI({ apiKey, httpOptions: { fetch: bb.fetch, baseUrl: baseURL } });
const tools = bb.tools({ get_weather });

async function runTool({ id, name, args }) {
  const response = await tools[name](args).then((output) => ({ output }), (error) => ({ error: error.message }));
  return { functionResponse: { id, name, response } };
}

const { name, description, parameters } = WEATHER_TOOL;
const chat = client.chats.create({
  model: "gemini-2.5-flash",
  config: {
    systemInstruction: INSTRUCTIONS,
    tools: [{ functionDeclarations: [{ name, description, parametersJsonSchema: parameters }] }],
  },
});
let reply = await chat.sendMessage({ message: QUESTION });
while (reply.functionCalls) {
  reply = await chat.sendMessage({ message: await Promise.all(reply.functionCalls.map(runTool)) });
}

console.log(reply.text);
await bb.finish({ result: reply.text });
