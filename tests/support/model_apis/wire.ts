const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

const randomBytes = (length) => crypto.getRandomValues(new Uint8Array(length));

export const freshId = (prefix, length) => prefix + Array.from(randomBytes(length), (n) => ALPHABET[n % 62]).join("");

export const freshHexId = (prefix) => prefix + Array.from(randomBytes(48), (n) => (n % 16).toString(16)).join("");

/** Stands for the opaque signature that providers put on reasoning. */
export const signature = () => btoa(String.fromCharCode(...randomBytes(96)));

export const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 4);

export const nowInSeconds = () => Math.floor(Date.now() / 1000);

export const asText = (value) => typeof value === "string" ? value : JSON.stringify(value);

/** The texts in a message's content, which is a string or a list of parts. */
export function textsIn(content) {
  if (typeof content === "string") return [content];
  return [content ?? []].flat().map((part) => part.text).filter((text) => typeof text === "string");
}

/** The text in up to three pieces, cut without regard to words. */
export function deltas(text) {
  const characters = [...text];
  const size = Math.ceil(characters.length / 3);
  return [0, 1, 2].map((n) => characters.slice(n * size, (n + 1) * size).join("")).filter(Boolean);
}

/** Server-sent events, one to a chunk. With `named`, each is named after its `type`. */
export function eventStream(events, { named = false, end = "\n\n" } = {}) {
  const frames = events.map((event) => `${named ? `event: ${event.type}\n` : ""}data: ${asText(event)}${end}`);
  return new Response(ReadableStream.from(frames).pipeThrough(new TextEncoderStream()), {
    headers: { "content-type": "text/event-stream; charset=utf-8" },
  });
}
