// Streams replies from the model at ANTHROPIC_BASE_URL, with and without Blackbox in turn, and prints how many
// milliseconds each took from the request to its first event.
import Anthropic from "@anthropic-ai/sdk";
import { blackbox } from "blackbox/sdk";

const clients = [new Anthropic({ fetch: blackbox().fetch }), new Anthropic()];
const times = [[], []];
for (let round = 0; round < 101; round++) {
  for (const [at, client] of clients.entries()) {
    const request = {
      model: "bench",
      max_tokens: 10,
      stream: true,
      messages: [{ role: "user", content: `Hi ${round}` }],
    };
    const start = performance.now();
    for await (const _event of await client.messages.create(request)) times[at][round] ??= performance.now() - start;
  }
}
console.log(JSON.stringify(times));
