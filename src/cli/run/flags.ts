import { messageOf, UsageError } from "../../core/errors.ts";
import type { Ignore } from "../../engine/ignore.ts";
import { eitherWay, required, wholeNumber } from "../arguments.ts";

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

export function cassettePath(positionals: string[], trace: string | undefined): string {
  return required(eitherWay(positionals[0], trace, "--trace"), "the cassette");
}

export const VERDICT_JSON_FLAG = {
  help: "Give the verdict as one line of JSON on stderr, since stdout is the agent's",
} as const;

export const JOBS_FLAG = { value: "<N>", help: "How many agents to run side by side (default 4)" } as const;

export function jobsOf(flag = "4"): number {
  return wholeNumber(flag, "--jobs", 1, 256);
}

/** Habits from other tools that JavaScript reads as plain text. A `--redact` with one would mask nothing, in silence. */
const MISREAD: [RegExp, string][] = [
  [/^$/, "It is empty"],
  [/^\/(?:\\.|[^\\/])+\/[gimsu]{0,3}$/, "Leave out the slashes and flags around it, or write \\/ for a real slash"],
  [/\[:\^?[a-z]+:\]/, "JavaScript has no classes such as [:digit:]. Write \\d, \\w, \\s or a range"],
  [/\\[AZz]/, "JavaScript has no \\A, \\Z or \\z. Write ^ or $"],
  [/\\(?![bBcdDfknpPrsStuvwWx])[A-Za-z]/, "It has an escape that JavaScript takes for a plain letter"],
  [/(?<!\\)\{,\d+\}/, "JavaScript has no {,n}. Write {0,n}"],
];

/** The regular expressions that the user gave to `flag`. */
export function patternsOf(sources: readonly string[], flag: string): RegExp[] {
  const refusal = (why: string): Error => new UsageError(`${flag} takes a regular expression. ${why}.`);
  return sources.map((source) => {
    // An escaped backslash starts no escape.
    const bare = source.replaceAll("\\\\", "_");
    const misread = MISREAD.find(([habit]) => habit.test(bare));
    if (misread) throw refusal(misread[1]);
    try {
      // \p{L} needs the flag u, which would refuse harmless escapes such as \@ in any other pattern.
      return new RegExp(source, /\\(?:[pP]|u\{)/.test(bare) ? "u" : "");
    } catch (error) {
      throw refusal(messageOf(error));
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
