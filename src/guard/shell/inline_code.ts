import { names, type ShellCommand, valuesOf } from "./command.ts";

// Code in another language is not parsed. These patterns only pick out what it plainly does.

const INTERPRETER =
  /^(?:python[\d.]*|pypy3?|node(?:js)?|deno|bun|tsx|ruby|perl|php|lua|rscript|osascript|pwsh|powershell)$/;
const NETWORK =
  /\b(?:fetch\s*\(|urlopen|requests\.(?:get|post|put|patch|request|Session)|httpx\.|http\.client|https?["']?\)?\.(?:get|request)\(|axios[.(]|socket\.(?:socket|create_connection)|net["']?\)?\.connect|Deno\.connect|new WebSocket|smtplib|Net::HTTP|LWP::|IO::Socket|TCPSocket|curl_init|fsockopen|Invoke-(?:WebRequest|RestMethod))/;
const FILE_CALL =
  /\b(open|Path|expanduser|join|file_get_contents|dotenv_values|(?:read|write|append|unlink|remove|rm)\w{0,15})\s?\((?:[\w.]{1,30}(?:\(\))? ?[,+] ?)?["'`]([^"'`\n]{1,300})["'`](, ?["'][wa]|\)\.write|\)\.unlink)?/g;

const SHELL_CALL =
  /\b(?:system|popen|execSync|shell_exec|subprocess\.\w+)\((?:"([^"\n]{1,999})"|'([^'\n]{1,999})')[,)]/g;

/** The program that an interpreter is given on its command line or standard input. */
export function inlineCodeOf({ name, args, stdin }: ShellCommand): string | undefined {
  if (!INTERPRETER.test(name)) return undefined;
  if (name === "deno" && args[0] === "eval") return args.slice(1).join("\n");
  const given = valuesOf(args, name.startsWith("py") ? ["-c"] : names("-c -e -E -p -r --eval --print -Command"));
  return given.length > 0 ? given.join("\n") : stdin;
}

export function usesNetwork(code: string): boolean {
  return NETWORK.test(code);
}

/** The shell commands that the code spells out and runs. */
export function scriptsInCode(code: string): string[] {
  return Array.from(code.matchAll(SHELL_CALL), ([, double, single]) => double ?? single!);
}

/** The files that the code opens by name. */
export function filesInCode(code: string): { reads: string[]; writes: string[] } {
  const files = { reads: [] as string[], writes: [] as string[] };
  for (const [, call, path, writing] of code.matchAll(FILE_CALL)) {
    files[writing || /^(?:write|append|unlink|remove|rm)/.test(call!) ? "writes" : "reads"].push(path!);
  }
  return files;
}
