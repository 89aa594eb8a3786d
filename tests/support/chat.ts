import { blackbox } from "../../sdk.ts";

export const CHAT_URL = "https://model.invalid/v1/chat/completions";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A `fetch` that plays a model on Chat Completions. `reply` maps a request's body to text, or to a whole message. */
export function chatModel(reply = ({ messages }) => `re: ${messages.at(-1).content}`) {
  const requests = [];
  const fetch = async (_url, init) => {
    const body = JSON.parse(init.body);
    requests.push(body);
    const said = await reply(body);
    const message = { role: "assistant", ...typeof said === "string" ? { content: said } : said };
    return Response.json({
      id: `chatcmpl-${crypto.randomUUID()}`,
      choices: [{ index: 0, message, finish_reason: "stop" }],
    });
  };
  return Object.assign(fetch, { requests });
}

/** One model call with no SDK in between. Gives the reply's text, and throws the message of an error response. */
export async function ask(bb, prompt, settings = {}) {
  const messages = typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt;
  const response = await bb.fetch(CHAT_URL, {
    method: "POST",
    body: JSON.stringify({ model: "m", messages, ...settings }),
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error.message);
  return body.choices[0].message.content;
}

/** Runs an agent in-process and finishes with its result. The cassette is as a file would give it back. */
async function run(agent, options) {
  const bb = blackbox(options);
  const result = await agent(bb);
  return { result, cassette: JSON.parse(JSON.stringify(await bb.finish({ result }))) };
}

const noNetwork = () => Promise.reject(new Error("A replay sent a request."));

export const record = (agent, options) => run(agent, { mode: "record", fetch: chatModel(), ...options });
export const replay = (agent, cassette, options) =>
  run(agent, { mode: "replay", cassette, fetch: noNetwork, ...options });
export const fork = (agent, cassette, options) =>
  run(agent, { mode: "fork", cassette, fetch: chatModel(), ...options });
