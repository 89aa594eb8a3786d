// The page of a 10,000-step run in Chromium, beside the page of a 100-step one.
// Alone: deno run -A scripts/bench/pages.ts
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { sealCassette } from "../../src/cassette/chain.ts";
import { Masker } from "../../src/cassette/masker.ts";
import type { Message } from "../../src/cassette/messages.ts";
import { nativeSha256 } from "../../src/host/sha256.ts";
import { stepsOfMessages } from "../../src/importers/messages.ts";
import { cassettePage } from "../../src/view/cassette_page.ts";
import { CHROMIUM, QUIET_FLAGS } from "../chromium.ts";

const ROUNDS = 7;
const RESULT = "A line of a tool's output, forty bytes.\n".repeat(25);

function pageOf(steps: number): string {
  const messages: Message[] = [{ role: "user", parts: [{ type: "text", text: "Read it all." }] }];
  for (let at = 0; at < steps / 4; at++) {
    const id = `read-${at}`;
    messages.push(
      { role: "assistant", parts: [{ type: "tool_call", id, name: "read", arguments: `{"part":${at}}` }] },
      { role: "tool", parts: [{ type: "tool_result", id, content: `Part ${at}\n${RESULT}` }] },
    );
  }
  const entries = stepsOfMessages(messages.map((message, timestamp) => ({ message, timestamp })), {}, {
    masker: new Masker(),
  });
  const cassette = sealCassette({ id: "bench", createdAt: new Date(0).toISOString() }, entries, nativeSha256);
  return cassettePage([{ path: "bench.json", program: [], cassette }], nativeSha256);
}

/** Milliseconds from each action to the frame that shows its result. */
async function measure(browser: Browser, path: string): Promise<Record<string, number>> {
  const page = await browser.newPage();
  const timed = async (action: () => Promise<unknown>): Promise<number> => {
    const start = performance.now();
    await action();
    await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
    return performance.now() - start;
  };
  const times = {
    open: await timed(() => page.goto(pathToFileURL(path).href)),
    "jump to the end": await timed(() => page.keyboard.press("G")),
    search: await timed(() => page.fill("input", "part 17")),
  };
  await page.close();
  return times;
}

const folder = Deno.makeTempDirSync({ prefix: "blackbox-bench-" });
const browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET_FLAGS });
try {
  const pages = [100, 10_000].map((steps) => ({
    steps,
    path: `${folder}/${steps}.html`,
    runs: [] as Record<string, number>[],
  }));
  for (const { steps, path } of pages) Deno.writeTextFileSync(path, pageOf(steps));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { path, runs } of pages) runs.push(await measure(browser, path));
  }
  for (const work of Object.keys(pages[0]!.runs[0]!)) {
    const [short, long] = pages.map(({ runs }) => runs.map((run) => run[work]!).sort((a, b) => a - b)[ROUNDS >> 1]!);
    console.log(`${work}: ${short!.toFixed(0)} ms, ${long!.toFixed(0)} ms, ${(long! / short!).toFixed(1)}x`);
  }
  console.log(`file: ${pages.map(({ path }) => `${(Deno.statSync(path).size / 1e6).toFixed(1)} MB`).join(", ")}`);
} finally {
  await browser.close();
  Deno.removeSync(folder, { recursive: true });
}
