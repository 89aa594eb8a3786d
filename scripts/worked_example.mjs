// The README's worked example, step by step. It writes its cassettes to runs/.
import { spawnSync } from "node:child_process";
import process from "node:process";

const AGENT = ["--", "node", "examples/anthropic-agent.mjs"];
const STORM = '{"tempC":9,"sky":"storm"}';

const steps = [
  ["record", "--out", "runs/trip.json", ...AGENT],
  ["replay", "runs/trip.json", ...AGENT],
  ["inspect", "runs/trip.json"],
  ["fork", "runs/trip.json", "--at", "3", "--set", STORM, "--out", "runs/storm.json", "--live", ...AGENT],
  ["diff", "runs/trip.json", "runs/storm.json"],
];

for (const args of steps) {
  console.log(`\n$ npx blackbox ${args.join(" ").replace(STORM, `'${STORM}'`)}`);
  const { status } = spawnSync(process.execPath, ["dist/cli.js", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
