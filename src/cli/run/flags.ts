import { messageOf, UsageError } from "../../core/errors.ts";
import type { Ignore } from "../../engine/ignore.ts";
import { wholeNumber } from "../arguments.ts";

/** The flags of every command that runs an agent. */
export const AGENT_FLAGS = {
  proxy: { help: "Stand behind the providers' base-URL variables, for an agent with no Blackbox code" },
  redact: { value: "<regex>", repeats: true, help: "Mask matching text before it is stored or compared" },
} as const;

export const IGNORE_FLAGS = {
  ignore: { value: "<path>", repeats: true, help: "Leave this path out of the comparison; * stands for any key" },
  "ignore-text": { value: "<regex>", repeats: true, help: "Leave matching text out of the comparison" },
} as const;

export const TRACE_FLAG = { value: "<path>", help: "The cassette, in place of the argument" } as const;

export const VERDICT_JSON_FLAG = {
  help: "Give the verdict as one line of JSON on stderr, since stdout is the agent's",
} as const;

export const JOBS_FLAG = { value: "<N>", help: "How many agents to run side by side (default 4)" } as const;

export function jobsOf(flag = "4"): number {
  return wholeNumber(flag, "--jobs", 1, 256);
}

export function patternsOf(sources: readonly string[], flag: string): RegExp[] {
  return sources.map((source) => {
    try {
      return new RegExp(source);
    } catch (error) {
      throw new UsageError(`${flag} takes a regular expression. ${messageOf(error)}.`);
    }
  });
}

export function ignoreOf(flags: { ignore: readonly string[]; "ignore-text": readonly string[] }): Ignore {
  return [...flags.ignore, ...patternsOf(flags["ignore-text"], "--ignore-text")];
}

export function programOf(program: string[]): string[] {
  if (program[0]) return program;
  throw new UsageError("Missing your agent's command. Put it after --, as in: -- node agent.js");
}
