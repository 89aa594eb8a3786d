// Starts three processes of its own, which each ask the model and finish.
import { fork } from "node:child_process";
import process from "node:process";
import { blackbox } from "blackbox/sdk";

const [, self, name] = process.argv;
if (name) {
  const bb = blackbox();
  const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: name }] });
  const response = await bb.fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
  await bb.finish({
    result: (await response.json()).choices[0].message.content + (process.env[`SUFFIX_${name}`] ?? ""),
  });
} else for (const child of ["a", "b", "c"]) fork(self, [child]);
