import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first Chromium on PATH, if there is one. */
export const CHROMIUM: string | undefined = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (Deno.env.get("PATH") ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** They keep Chromium from calling home. */
export const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
