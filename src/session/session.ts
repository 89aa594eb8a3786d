import { FAILURE_REASONS } from "../cassette/format.ts";
import { encodeValue } from "../cassette/values.ts";
import { BlackboxError, messageOf } from "../core/errors.ts";
import type { Finish } from "../engine/protocol.ts";
import type { Channel } from "./channel.ts";
import { sessionFetch } from "./fetch.ts";
import type { Blackbox, Ending } from "./types.ts";
import { callThrough } from "./wrap.ts";

type Call = (kind: "tool" | "value", name: string, args: unknown[], run: () => unknown) => Promise<unknown>;

function assemble(fetch: Blackbox["fetch"], call: Call, finish: Blackbox["finish"]): Blackbox {
  const wrap = (name: string, tool: (...args: unknown[]) => unknown, owner?: object): unknown =>
    function (this: unknown, ...args: unknown[]) {
      return call("tool", name, args, () => tool.apply(owner ?? this, args));
    };
  const tools = (all: Record<string, unknown>): object => {
    const wrapped = { ...all };
    // Up the prototypes too, for tools that are the methods of a class.
    for (
      let holder = all;
      holder === all || holder && Object.getPrototypeOf(holder);
      holder = Object.getPrototypeOf(holder)
    ) {
      for (const name of Object.getOwnPropertyNames(holder)) {
        const tool = name === "constructor" ? undefined : all[name];
        if (typeof tool === "function") wrapped[name] = wrap(name, tool as () => unknown, all);
      }
    }
    return wrapped;
  };
  const value = (name: string, read: () => unknown): Promise<unknown> => call("value", name, [], read);
  return { fetch, tool: (name, tool) => wrap(name, tool), tools, value, finish } as Blackbox;
}

/** Records nothing, and stays out of the way. */
export function passThrough(fetch: Blackbox["fetch"]): Blackbox {
  return assemble(fetch, async (_kind, _name, _args, run) => await run(), () => Promise.resolve());
}

export function linkedSession(channel: Channel, upstream: typeof fetch): Blackbox {
  return assemble(sessionFetch(channel, upstream), (...call) => callThrough(channel, ...call), async (ending = {}) => {
    let finish: Finish;
    try {
      finish = readEnding(ending);
    } catch (error) {
      throw await channel.fail(error);
    }
    await channel.finish(finish);
  });
}

function readEnding(ending: Ending): Finish {
  // `finish(answer)` would otherwise record no result, and then any answer would pass.
  if (
    typeof ending !== "object" || Object.keys(ending ?? { ending }).some((key) => !/^(result|error|reason)$/.test(key))
  ) {
    throw new BlackboxError("Cannot finish with that: pass { result } or { error }.");
  }
  const { result, error, reason } = ending;
  if (reason && !FAILURE_REASONS.includes(reason)) {
    throw new BlackboxError(
      `Cannot finish with the reason ${JSON.stringify(reason)}: use one of ${FAILURE_REASONS.join(", ")}.`,
    );
  }
  const failed = error !== undefined && error !== null;
  return {
    result: result === undefined ? undefined : encodeValue(result, "the run", "result"),
    message: failed ? messageOf(error) : undefined,
    reason: reason ?? (failed ? "agent_error" : undefined),
  };
}
