// Reads `count` gauges in batches, shows the model each batch, and gives the model's last word. With "bad", every gauge
// reads otherwise than with "good".
import process from "node:process";
import { blackbox } from "blackbox/sdk";

const [world, count, batch] = process.argv.slice(2);
const bb = blackbox();
const read = bb.tool("read_gauge", (gauge) => ({ gauge, level: 10 * gauge + (world === "bad" ? 1 : 0) }));
const messages = [{ role: "user", content: `Read ${count} gauges.` }];

for (let first = 0; first < count; first += Number(batch)) {
  const gauges = Array.from({ length: Math.min(batch, count - first) }, (_, at) => first + at);
  messages.push({ role: "user", content: JSON.stringify(await Promise.all(gauges.map((gauge) => read(gauge)))) });
  const body = JSON.stringify({ model: "gauges", messages });
  const response = await bb.fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
  messages.push((await response.json()).choices[0].message);
}
await bb.finish({ result: messages.at(-1).content });
