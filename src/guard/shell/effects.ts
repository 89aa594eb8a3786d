import type { GuardContext } from "../context.ts";
import { type Effects, noEffects } from "../effects.ts";
import { resolvePath } from "../paths.ts";
import { names, type ShellCommand } from "./command.ts";
import { filesOf } from "./files.ts";
import { destinationsOf } from "./network.ts";
import { parseShell } from "./parse.ts";

/** Programs that do what their arguments say and no more. Any other one is code that the guard cannot see into. */
const PLAIN = names(
  `echo printf cat head tail grep egrep fgrep rg ag sed tr cut sort uniq wc tee jq yq diff cmp ls cd pwd
  cp mv rm ln mkdir touch chmod stat find test [ true false : export unset set read local declare sleep which date git
  base64 xxd rev md5sum sha1sum sha256sum shasum basename dirname`,
);

/** What a shell script would do, from its text alone. */
export function shellEffects(
  script: string,
  cwd: string,
  { userHome, recorderHome, recorderPort }: GuardContext,
): Effects {
  const variables = { HOME: userHome, BLACKBOX_HOME: recorderHome, BLACKBOX_PORT: String(recorderPort), IFS: " " };
  const { commands, unreadable } = parseShell(script, cwd, variables);
  const effects: Effects = { ...noEffects(), commands, unreadable };
  const readBy = new Map<ShellCommand, string[]>();

  for (const command of commands) {
    const absolute = (...lists: (string[] | undefined)[]): string[] =>
      lists.flatMap((list) => list ?? []).filter(Boolean).map((path) => resolvePath(path, command.cwd, userHome));
    const use = filesOf(command);
    const reads = absolute(use.reads, command.inputFiles);
    readBy.set(command, reads);
    effects.reads = effects.reads.concat(reads);
    effects.writes = effects.writes.concat(absolute(use.writes, command.outputFiles));
    effects.removes = effects.removes.concat(absolute(use.removes));
    effects.names = effects.names.concat(
      absolute(use.names, [command.cwd], command.program.includes("/") ? [command.program] : []),
    );
    if (command.name !== "" && !PLAIN.includes(command.name)) effects.opaque ??= command.name;

    for (const destination of destinationsOf(command)) {
      const files = [command, ...command.feeders].flatMap((source) => readBy.get(source) ?? []);
      if (command.feeders.some(printsEnvironment)) files.push("/proc/self/environ");
      const computed = command.feeders.length > 0 || [command.stdin, ...command.args].some((arg) => arg?.includes("$"));
      effects.sends.push({ ...destination, via: command.name || "a redirection", files, computed });
    }
  }
  return effects;
}

export function printsEnvironment({ name, args }: ShellCommand): boolean {
  return /^(?:env|printenv|set|export)$/.test(name) && args.every((arg) => arg === "-p" || arg === "-0");
}
