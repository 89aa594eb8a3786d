// workerd.mjs <a worker's file> <its compatibility flags> <query…>
// Bundles the worker as Wrangler does, and sends it the queries all at once. It prints each response's body on a line, and
// saves the bucket CASSETTES in the working folder.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { build } from "esbuild";

const { Miniflare } = createRequire(new URL("../../programs/", import.meta.url))("miniflare");
const [file, flags, ...queries] = process.argv.slice(2);

const { outputFiles: [{ text }] } = await build({
  entryPoints: [file],
  bundle: true,
  write: false,
  format: "esm",
  conditions: ["workerd", "worker", "browser"],
});
const miniflare = new Miniflare({
  cf: false,
  modules: [{ type: "ESModule", path: "worker.js", contents: text }],
  compatibilityDate: "2026-01-01",
  compatibilityFlags: flags.split(",").filter(Boolean),
  bindings: Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(BLACKBOX|ANTHROPIC)_/.test(name))),
  r2Buckets: ["CASSETTES"],
});
try {
  const responses = await Promise.all(queries.map((query) => miniflare.dispatchFetch(`http://localhost/?${query}`)));
  for (const [at, response] of responses.entries()) {
    console.log(await response.text());
    const name = response.headers.get("x-cassette");
    if (name) writeFileSync(`request-${at}.json`, await stored(name));
  }
} finally {
  await miniflare.dispose();
}

/** A worker may store it after it has answered. */
async function stored(name) {
  const bucket = await miniflare.getR2Bucket("CASSETTES");
  for (let tries = 0; tries < 3000; tries++) {
    const object = await bucket.get(name);
    if (object) return object.text();
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  throw new Error(`The worker never stored ${name}.`);
}
