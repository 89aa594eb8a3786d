// Checks the stock, and pays if there is any. The payment is not wrapped, and leaves the file `paid`.
import { appendFileSync } from "node:fs";
import process from "node:process";
import OpenAI from "openai";
import { blackbox } from "blackbox/sdk";

const bb = blackbox();
const client = new OpenAI({ fetch: bb.fetch });
const pay = () => appendFileSync("paid", "x") ?? "paid";
const tools = {
  stock: bb.tool("stock", () => Number(process.argv[2])),
  pay: process.argv[3] === "wrapped" ? bb.tool("pay", pay) : pay,
};

const messages = [{ role: "user", content: "Buy one." }];
do {
  const { message } = (await client.chat.completions.create({ model: "m", messages })).choices[0];
  messages.push(message);
  for (const { id, function: { name, arguments: args } } of message.tool_calls ?? []) {
    messages.push({ role: "tool", tool_call_id: id, content: `${await tools[name](JSON.parse(args))}` });
  }
} while (messages.at(-1).role === "tool");
await bb.finish({ result: messages.at(-1).content });
