import { asText, deltas, eventStream, freshHexId, freshId, nowInSeconds } from "./wire.ts";
import { signature, textsIn, tokensIn } from "./wire.ts";

const itemsOf = ({ input = [] }) => typeof input === "string" ? [{ role: "user", content: input }] : input;

/** The tools on offer, each with the namespace that it is in, if any. */
function toolsOf(body) {
  return [body, ...itemsOf(body)].flatMap((holder) => holder.tools ?? [])
    .flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool);
}

function read(body) {
  const items = itemsOf(body);
  return {
    userTexts: items.filter(({ role }) => role === "user").flatMap(({ content }) => textsIn(content)),
    toolNames: toolsOf(body).map((tool) => tool.name ?? tool.type),
    toolResults: items.filter(({ type }) => type?.endsWith("_call_output")).map((result) => ({
      id: result.call_id,
      name: items.find((item) => item.call_id === result.call_id)?.name,
      content: textsIn(result.output).join("\n"),
      isError: false,
    })),
  };
}

function callItem({ name, arguments: input = {} }, body) {
  const { type, namespace } = toolsOf(body).find((tool) => tool.name === name) ?? {};
  const call = { status: "completed", call_id: freshId("call_", 24), name, namespace };
  return type === "custom"
    ? { id: freshHexId("ctc_"), type: "custom_tool_call", ...call, input: asText(input) }
    : { id: freshHexId("fc_"), type: "function_call", ...call, arguments: asText(input) };
}

function write({ text, thinking, toolCalls }, { body }) {
  const output = [];
  if (thinking) {
    const summary = [{ type: "summary_text", text: thinking }];
    const encrypted_content = body.include?.includes("reasoning.encrypted_content") ? signature() : undefined;
    output.push({ id: freshHexId("rs_"), type: "reasoning", summary, encrypted_content });
  }
  if (text !== undefined) {
    const content = [{ type: "output_text", annotations: [], logprobs: [], text }];
    output.push({ id: freshHexId("msg_"), type: "message", status: "completed", role: "assistant", content });
  }
  output.push(...toolCalls.map((call) => callItem(call, body)));
  const [input_tokens, output_tokens] = [tokensIn(body), tokensIn(output)];
  return {
    id: freshHexId("resp_"),
    object: "response",
    created_at: nowInSeconds(),
    status: "completed",
    error: null,
    incomplete_details: null,
    model: body.model,
    output,
    usage: {
      input_tokens,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens,
      output_tokens_details: { reasoning_tokens: thinking ? tokensIn(thinking) : 0 },
      total_tokens: input_tokens + output_tokens,
    },
  };
}

function growing(type, field, text) {
  return [...deltas(text).map((delta) => ({ type: `${type}.delta`, delta })), { type: `${type}.done`, [field]: text }];
}

function partEvents(partType, textType, part, place) {
  return [
    { type: `${partType}.added`, part: { ...part, text: "" } },
    ...growing(textType, "text", part.text),
    { type: `${partType}.done`, part },
  ].map((event) => ({ ...event, ...place }));
}

/** For each kind of item: the fields that start empty, then the events that fill them. */
const UNFOLD = {
  reasoning: ({ summary: [part] }) => [
    { summary: [] },
    partEvents("reasoning_summary_part", "reasoning_summary_text", part, { summary_index: 0 }),
  ],
  message: ({ content: [part] }) => [
    { status: "in_progress", content: [] },
    partEvents("content_part", "output_text", part, { content_index: 0 }),
  ],
  function_call: (item) => [
    { status: "in_progress", arguments: "" },
    growing("function_call_arguments", "arguments", item.arguments),
  ],
  custom_tool_call: (item) => [
    { status: "in_progress", input: "" },
    growing("custom_tool_call_input", "input", item.input),
  ],
};

function stream(response) {
  const opening = { ...response, status: "in_progress", output: [], usage: null };
  const events = [
    { type: "created", response: opening },
    { type: "in_progress", response: opening },
    ...response.output.flatMap((item, output_index) => {
      const [empty, filling] = UNFOLD[item.type](item);
      return [
        { type: "output_item.added", output_index, item: { ...item, ...empty } },
        ...filling.map((event) => ({ ...event, item_id: item.id, output_index })),
        { type: "output_item.done", output_index, item },
      ];
    }),
    { type: "completed", response },
  ];
  const numbered = events.map((event, n) => ({ ...event, type: `response.${event.type}`, sequence_number: n }));
  return eventStream(numbered, { named: true });
}

export const responses = { name: "responses", path: /\/responses$/, read, write, stream };
