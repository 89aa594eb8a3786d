import assert from "node:assert/strict";
import { sandbox } from "./sandbox.ts";

/** A sandbox whose recorder is running, with ways to call it. Use it with `await using`. */
export async function liveRecorder() {
  const box = sandbox();
  const started = await box.blackbox(["start"]);
  assert.equal(started.code, 0, started.stderr);
  const origin = `http://127.0.0.1:${box.env.BLACKBOX_PORT}`;
  const [ingest, admin] = ["token", "admin-token"].map((name) =>
    box.read(`${box.env.BLACKBOX_HOME}/keys/${name}`).trim()
  );

  async function call(path, token = "", init = {}) {
    const response = await fetch(origin + path, { ...init, headers: { "x-blackbox-token": token, ...init.headers } });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  /** Delivers hook events, in order. */
  async function post(...events) {
    for (const fields of events) {
      const event = { agent: "claude-code", can_ask: true, session_id: "demo-checkout", ...fields };
      const body = JSON.stringify({ id: crypto.randomUUID(), event });
      const { status, text } = await call("/v1/intake", ingest, { method: "POST", body });
      assert.equal(status, 200, text);
    }
  }

  async function dispose() {
    await box.blackbox(["stop"]);
    box[Symbol.dispose]();
  }
  return { box, origin, ingest, admin, call, post, [Symbol.asyncDispose]: dispose };
}
