import { asText, tokensIn } from "./wire.ts";

/** The same text always gets the same vector, of numbers that 32 bits hold exactly. */
function vectorOf(input) {
  const sum = [...asText(input)].reduce((sum, character) => (sum * 31 + character.codePointAt(0)) % 65521, 7);
  return [1, 2, 3, 4, 5, 6, 7, 8].map((n) => (sum * n % 256 - 128) / 128);
}

const packed = (vector) => btoa(String.fromCharCode(...new Uint8Array(Float32Array.from(vector).buffer)));

function embeddings({ input, model, encoding_format }) {
  const data = [input].flat().map(vectorOf).map((vector, index) => ({
    object: "embedding",
    index,
    embedding: encoding_format === "base64" ? packed(vector) : vector,
  }));
  return { object: "list", data, model, usage: { prompt_tokens: tokensIn(input), total_tokens: tokensIn(input) } };
}

const ANSWERS = {
  "/messages/count_tokens": (body) => ({ input_tokens: tokensIn(body) }),
  "/responses/input_tokens": (body) => ({ object: "response.input_tokens", input_tokens: tokensIn(body) }),
  ":countTokens": (body) => ({ totalTokens: tokensIn(body) }),
  "/embeddings": embeddings,
  ":embedContent": ({ content }) => ({ embedding: { values: vectorOf(content) } }),
  ":batchEmbedContents": (body) => ({
    embeddings: body.requests.map(({ content }) => ({ values: vectorOf(content) })),
  }),
};

/** Answers a request that is not a model call. */
export function sideAnswer(path, body) {
  const ending = Object.keys(ANSWERS).find((ending) => path.endsWith(ending));
  if (ending) return Response.json(ANSWERS[ending](body));
  return Response.json({ error: { type: "not_found_error", message: `Nothing is at ${path}.` } }, { status: 404 });
}
