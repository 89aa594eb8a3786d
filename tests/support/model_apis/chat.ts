import { asText, deltas, eventStream, freshId, nowInSeconds, textsIn, tokensIn } from "./wire.ts";

function read({ messages = [], tools = [] }) {
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return {
    userTexts: messages.filter(({ role }) => role === "user").flatMap(({ content }) => textsIn(content)),
    toolNames: tools.map((tool) => tool[tool.type]?.name),
    toolResults: messages.filter(({ role }) => role === "tool").map((result) => ({
      id: result.tool_call_id,
      name: calls.find((call) => call.id === result.tool_call_id)?.function?.name,
      content: textsIn(result.content).join("\n"),
      isError: false,
    })),
  };
}

function write({ text, thinking, toolCalls }, { body }) {
  const calls = toolCalls.map(({ name, arguments: input = {} }) => ({
    id: freshId("call_", 24),
    type: "function",
    function: { name, arguments: asText(input) },
  }));
  const message = {
    role: "assistant",
    content: text ?? null,
    reasoning_content: thinking,
    tool_calls: calls.length > 0 ? calls : undefined,
    refusal: null,
  };
  const [prompt_tokens, completion_tokens] = [tokensIn(body), tokensIn(message)];
  return {
    id: freshId("chatcmpl-", 29),
    object: "chat.completion",
    created: nowInSeconds(),
    model: body.model,
    choices: [{ index: 0, message, logprobs: null, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
  };
}

function stream({ choices: [{ message, finish_reason }], usage, ...completion }, { body }) {
  const head = { ...completion, object: "chat.completion.chunk" };
  const chunk = (delta, finish_reason) => ({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason }] });
  const changes = [
    { role: "assistant", content: message.content === null ? null : "", refusal: null },
    ...deltas(message.reasoning_content ?? "").map((reasoning_content) => ({ reasoning_content })),
    ...deltas(message.content ?? "").map((content) => ({ content })),
    ...(message.tool_calls ?? []).flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { ...call.function, arguments: "" } }] },
      ...deltas(call.function.arguments).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  return eventStream([
    ...changes.map((delta) => chunk(delta, null)),
    chunk({}, finish_reason),
    ...body.stream_options?.include_usage ? [{ ...head, choices: [], usage }] : [],
    "[DONE]",
  ]);
}

export const chat = { name: "chat", path: /\/chat\/completions$/, read, write, stream };
