import { asText, deltas, eventStream, freshId, signature, textsIn, tokensIn } from "./wire.ts";

function read({ contents = [], tools = [] }) {
  const results = contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse ?? []);
  return {
    userTexts: contents.filter(({ role }) => role !== "model").flatMap(({ parts }) => textsIn(parts)),
    toolNames: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    toolResults: results.map(({ id, name, response }) => ({
      id,
      name,
      content: asText(response.output ?? response.error ?? response),
      isError: response.error !== undefined,
    })),
  };
}

function write({ text, thinking, toolCalls }, { body, path }) {
  const parts = [
    ...thinking ? [{ text: thinking, thought: true }] : [],
    ...text === undefined ? [] : [{ text }],
    ...toolCalls.map(({ name, arguments: args = {} }, index) => ({
      functionCall: { name, args: typeof args === "string" ? JSON.parse(args) : args },
      thoughtSignature: thinking && index === 0 ? signature() : undefined,
    })),
  ];
  const [promptTokenCount, candidatesTokenCount] = [tokensIn(body), tokensIn(parts)];
  return {
    candidates: [{ content: { parts, role: "model" }, finishReason: "STOP", index: 0 }],
    usageMetadata: { promptTokenCount, candidatesTokenCount, totalTokenCount: promptTokenCount + candidatesTokenCount },
    modelVersion: path.match(/([^/]+):\w+/)[1],
    responseId: freshId("", 22),
  };
}

// Gemini streams text in pieces, and each function call whole.
function stream({ candidates: [{ content, finishReason }], ...response }, { path }) {
  const pieces = content.parts.flatMap((part) =>
    part.text ? deltas(part.text).map((text) => ({ ...part, text })) : part
  );
  const chunks = (pieces.length > 0 ? pieces : [{ text: "" }]).map((part, at, all) => ({
    candidates: [{
      content: { ...content, parts: [part] },
      finishReason: at === all.length - 1 ? finishReason : undefined,
      index: 0,
    }],
    ...response,
  }));
  return path.includes("alt=sse") ? eventStream(chunks, { end: "\r\n\r\n" }) : Response.json(chunks);
}

export const gemini = { name: "gemini", path: /:(generateContent|streamGenerateContent)$/, read, write, stream };
