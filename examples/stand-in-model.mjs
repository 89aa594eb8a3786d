// A stand-in for a model, so that the examples run with no key and no network. It does not stream.
import { createServer } from "node:http";
import process from "node:process";
import { json } from "node:stream/consumers";
import { REPLIES } from "./stand-in/replies.mjs";

/** Client options: none when the key is set, and otherwise those for a stand-in on this machine. */
export async function realModelOrStandIn(keyVariable) {
  if (process.env[keyVariable]) return {};
  console.error(`${keyVariable} is not set, so a local stand-in plays the model.`);
  return { apiKey: "none", baseURL: await startStandIn() };
}

/** Resolves to the stand-in's address. It does not keep the process alive. */
export async function startStandIn() {
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(({ message }) => [400, { error: { message } }]);
    response.writeHead(status, { "content-type": "application/json", connection: "close" }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}

async function answer(request) {
  const [path] = request.url.split("?");
  const reply = Object.entries(REPLIES).find(([ending]) => path.endsWith(ending))?.[1];
  const body = reply && await json(request);
  if (!body || body.stream) throw new Error("The stand-in model answers only plain, unstreamed model calls.");
  return [200, reply(body)];
}
