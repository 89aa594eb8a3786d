// Small agents that need only Web APIs, so that every runtime runs the same ones. Each notes in `ran` what ran for real.

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The loopback model says a prompt back. */
function send(bb, url, content, stream) {
  const body = JSON.stringify({ model: "m", stream, messages: [{ role: "user", content }] });
  return bb.fetch(`${url}/v1/chat/completions`, { method: "POST", body });
}

const ask = async (bb, url, content) => (await (await send(bb, url, content)).json()).choices[0].message.content;

async function askStreamed(bb, url, content) {
  let text = "";
  for await (const piece of (await send(bb, url, content, true)).body.pipeThrough(new TextDecoderStream())) {
    text += piece;
  }
  return [...text.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json).choices[0]?.delta.content).join("");
}

export const AGENTS = {
  async plain(bb, url, ran) {
    const sky = bb.tool("sky", () => (ran.push("sky"), "sunny"));
    return ask(bb, url, `${await ask(bb, url, "It is")} ${await sky()}`);
  },

  async streamed(bb, url, ran) {
    const sky = bb.tool("sky", () => (ran.push("sky"), "sunny"));
    return askStreamed(bb, url, `${await askStreamed(bb, url, "24°C ☀ and")} ${await sky()}`);
  },

  async values(bb, url, ran) {
    const { sky, broken } = bb.tools({
      sky: () => (ran.push("sky"), "sunny"),
      broken: () => Promise.reject(new RangeError("too far")),
    });
    const kept = await bb.value("kept", () => new Map([[2n, [new Date(0), Uint8Array.of(7)]]]));
    const [date, bytes] = kept.get(2n);
    const error = await broken().catch((error) => error);
    return ask(bb, url, [date.getTime(), bytes[0], error instanceof RangeError, await sky()].join(" "));
  },

  /** Live, the calls end in the reverse of the order they began in. A replay runs no tool, and must still do the same. */
  async overlapping(bb, url, ran) {
    const [ended, turns] = [[], []];
    const slow = bb.tool("slow", async (n) => {
      await turns[n + 1];
      return n;
    });
    const questions = Promise.all(["a", "b", "c"].map((letter) => ask(bb, url, letter)));
    for (const n of [0, 1, 2]) turns[n] = { then: (go) => calls[n].then(go) };
    const calls = [0, 1, 2].map((n) => slow(n).then((result) => ended.push(result)));
    const [letters] = await Promise.all([questions, ...calls]);
    const sky = bb.tool("sky", () => (ran.push("sky"), "sunny"));
    return ask(bb, url, `${letters.join("")} ${ended.join("")} ${await sky()}`);
  },

  /** While the tool is at work, the agent makes a call of its own, which must not be taken for the tool's. */
  async nested(bb, url, ran) {
    const beside = ask(bb, url, "beside");
    const sky = bb.tool("sky", async () => {
      ran.push("sky");
      await sleep(1);
      return ask(bb, url, "sunny");
    });
    const [inside, outside, late] = await Promise.all([sky(), beside, beside.then(() => ask(bb, url, "late"))]);
    return ask(bb, url, `${outside} ${late} ${inside}`);
  },
};
