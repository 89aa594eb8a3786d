// Runs a command with the providers' variables pointing at the stand-in model, to try --proxy with no key:
//   node examples/with-stand-in.mjs npx blackbox record --proxy --out runs/trip.json -- python3 examples/python_agent.py
import { spawn } from "node:child_process";
import process from "node:process";
import { startStandIn } from "./stand-in-model.mjs";

const [program, ...args] = process.argv.slice(2);
if (!program) {
  console.error("Usage: node examples/with-stand-in.mjs <command...>");
  process.exit(2);
}

const address = await startStandIn();
const env = {
  ...process.env,
  ANTHROPIC_BASE_URL: address,
  ANTHROPIC_API_KEY: "none",
  OPENAI_BASE_URL: `${address}/v1`,
  OPENAI_API_KEY: "none",
  GOOGLE_GEMINI_BASE_URL: address,
  GEMINI_API_KEY: "none",
};
spawn(program, args, { env, stdio: "inherit" })
  .on("error", ({ message }) => console.error(`Cannot start ${program}: ${message}`))
  .on("close", (code) => process.exitCode = code ?? 1);
