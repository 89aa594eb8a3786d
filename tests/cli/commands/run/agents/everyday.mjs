// Small agents with everyday habits. The argument names the one to run.
import { writeFileSync } from "node:fs";
import process from "node:process";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { blackbox } from "blackbox/sdk";

const bb = blackbox();
const client = new Anthropic({ fetch: bb.fetch, maxRetries: 0 });
const request = (content) => ({ model: "m", max_tokens: 99, messages: [{ role: "user", content }] });
const ask = async (content) => (await client.messages.create(request(content))).content[0].text;

const habits = {
  async "nested-key"() {
    const other = new OpenAI({ fetch: bb.fetch, apiKey: process.env.OTHER_PROVIDER });
    const consult = bb.tool("consult", () => other.chat.completions.create(request("echo the key")));
    return ask(await consult().catch((error) => error.message));
  },
  async "password-first"() {
    await ask("Log in as ann with tr0ub4dor-and-3");
    await bb.tool("login", () => "ok")({ user: "ann", password: "tr0ub4dor-and-3" });
  },
  async "exit-at-once"() {
    await ask("hi");
    bb.tool("mail", () => writeFileSync("sent", ""))();
    process.exit(0);
  },
  "apology": () => ask(process.env.PROMPT ?? "hi").catch(() => "Sorry, try later."),
  "timeout": () => client.messages.create(request("slowly"), { timeout: 500 }).catch((error) => error.message),
  "usage": async () => ({ tokens: (await client.messages.create(request("hi"))).usage.output_tokens }),
};

await bb.finish({ result: await habits[process.argv[2]]() });
