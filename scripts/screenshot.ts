// Makes docs/images/view.png: the worked example's two cassettes, side by side. It needs dist/, and Chromium on PATH.
import { chromium } from "playwright-core";
import { CHROMIUM, QUIET_FLAGS } from "./chromium.ts";

function node(...args: string[]): void {
  // With no key in its environment, the example talks to its stand-in model.
  const env = { PATH: Deno.env.get("PATH") ?? "" };
  const { success, stderr } = new Deno.Command("node", { args, clearEnv: true, env }).outputSync();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
}

const agent = ["node", "examples/anthropic-agent.mjs"];
node("scripts/worked_example.mjs");
node("dist/cli.js", "view", "runs/trip.json", "runs/storm.json", "--out", "runs/storm.html", "--", ...agent);

const browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET_FLAGS });
try {
  const page = await browser.newPage({
    viewport: { width: 1200, height: 745 },
    colorScheme: "dark",
  });
  await page.goto(new URL("../runs/storm.html", import.meta.url).href);
  await page.screenshot({ path: "docs/images/view.png" });
} finally {
  await browser.close();
}
