// The trip helper as a LangGraph graph. ChatAnthropic takes `clientOptions.fetch`, and ChatOpenAI `configuration.fetch`.
import { ChatAnthropic } from "@langchain/anthropic";
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { blackbox } from "blackbox/sdk";
import { z } from "zod";
import { realModelOrStandIn } from "../stand-in-model.mjs";
import { get_weather, INSTRUCTIONS, QUESTION, WEATHER_TOOL } from "../trip.mjs";

const bb = blackbox();
const { apiKey, baseURL } = await realModelOrStandIn("ANTHROPIC_API_KEY");
const tools = [tool(bb.tool("get_weather", get_weather), {
  name: "get_weather",
  description: WEATHER_TOOL.description,
  schema: z.object({ city: z.string() }),
})];
const model = new ChatAnthropic({
  model: "claude-haiku-4-5",
  apiKey,
  anthropicApiUrl: baseURL,
  clientOptions: { fetch: bb.fetch },
}).bindTools(tools);

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile();
const { messages } = await graph.invoke({ messages: [["system", INSTRUCTIONS], ["user", QUESTION]] });

const { text } = messages.at(-1);
console.log(text);
await bb.finish({ result: text });
