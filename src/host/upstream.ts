import { on } from "node:events";
import http from "node:http";
import https from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import { onDeno } from "./process.ts";

/**
 * A `fetch` for passing a request on. Node's own gives up on a provider that is silent for five minutes, which a long
 * answer can be, and how long to wait is the agent's choice. The body is text or bytes.
 */
export const fetchUpstream: typeof fetch = (input, init) =>
  onDeno ? fetch(input, init) : follow(new URL(input as URL), init ?? {});

const MOST_REDIRECTS = 20;

/** Follows redirects as `fetch` does. An agent that was handed one would go on by itself, past the recording. */
async function follow(url: URL, init: RequestInit, hops = 0): Promise<Response> {
  const response = await send(url, init);
  const { status } = response;
  const location = response.headers.get("location");
  if (!location || ![301, 302, 303, 307, 308].includes(status)) return response;
  await response.body?.cancel();
  if (hops === MOST_REDIRECTS) throw new Error(`it redirected more than ${MOST_REDIRECTS} times`);
  const [next, headers] = [new URL(location, url), new Headers(init.headers)];
  if (next.origin !== url.origin) { for (const name of ["authorization", "cookie"]) headers.delete(name); }
  const becomesGet = status === 303 ? init.method !== "HEAD" : status < 303 && init.method === "POST";
  return follow(next, { ...init, headers, ...becomesGet && { method: "GET", body: undefined } }, hops + 1);
}

const UNPACKERS: Record<string, () => Transform> = {
  gzip: zlib.createGunzip,
  deflate: zlib.createInflate,
  br: zlib.createBrotliDecompress,
};

function send(url: URL, { method, headers, body, signal }: RequestInit): Promise<Response> {
  const options = { method, headers: Object.fromEntries(new Headers(headers)), signal: signal ?? undefined };
  return new Promise<http.IncomingMessage>((resolve, reject) => {
    (url.protocol === "https:" ? https : http).request(url, options, resolve).on("error", reject).end(body);
  }).then(toResponse);
}

function toResponse(message: http.IncomingMessage): Response {
  const status = message.statusCode!;
  const headers = Object.fromEntries(
    Object.entries(message.headers).map(([name, value]) => [name, [value].flat().join(", ")]),
  );
  if ([204, 205, 304].includes(status)) return (message.resume(), new Response(null, { status, headers }));
  const unpacker = UNPACKERS[message.headers["content-encoding"] ?? ""]?.();
  return new Response(toStream(unpacker ? pipeline(message, unpacker, () => {}) : message), { status, headers });
}

/** Unlike `Readable.toWeb`, it hands on every chunk that came before a failure. */
function toStream(source: Readable): ReadableStream<Uint8Array> {
  const chunks = on(source, "data", { close: ["end"] });
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value[0]);
    },
    cancel: () => void source.destroy(),
  }, { highWaterMark: 0 });
}
