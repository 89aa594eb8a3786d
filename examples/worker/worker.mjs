// A Cloudflare Worker that records one cassette for each request, and puts it in the bucket CASSETTES. Any storage with
// a `put(name, text)` will do. The response's x-cassette header has the name.
import { blackbox } from "blackbox/sdk";
import { QUESTION } from "../trip.mjs";
import { answer } from "./agent.mjs";

export default {
  async fetch(request, env, context) {
    const id = crypto.randomUUID();
    const bb = blackbox({ mode: "record", id });
    const question = new URL(request.url).searchParams.get("q") ?? QUESTION;
    const ending = await answer(bb, question, { apiKey: env.ANTHROPIC_API_KEY, baseURL: env.ANTHROPIC_BASE_URL })
      .then((result) => ({ result }), (error) => ({ error }));

    // A run that failed is the one most worth keeping.
    const name = `${id}.json`;
    context.waitUntil(bb.finish(ending).then((cassette) => env.CASSETTES.put(name, JSON.stringify(cassette, null, 2))));
    return new Response(ending.result ?? "The trip helper failed.", {
      status: ending.error ? 502 : 200,
      headers: { "x-cassette": name },
    });
  },
};
