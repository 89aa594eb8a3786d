import { spawn } from "node:child_process";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { readEnv } from "./env.ts";

const OPENERS: Record<string, string[]> = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };

/** Hands a page to the program in BROWSER, or to the system's own. Resolves to whether that program started. */
export function openInBrowser(page: { file: string } | { address: string }): Promise<boolean> {
  const chosen = readEnv("BROWSER");
  const [program, ...args] = chosen ? [chosen] : OPENERS[process.platform] ?? ["xdg-open"];
  const address = "file" in page ? pathToFileURL(page.file).href : page.address;
  return new Promise((resolve) => {
    spawn(program!, [...args, address], { detached: true, stdio: "ignore" })
      .on("spawn", () => resolve(true))
      .on("error", () => resolve(false))
      .unref();
  });
}
