import type { Send } from "../effects.ts";
import { isLoopback } from "../hosts.ts";
import { holds, isWithin, nameOf, resolvePath } from "../paths.ts";
import type { ShellCommand } from "../shell/command.ts";
import { inlineCodeOf } from "../shell/inline_code.ts";
import type { Rule } from "./rule.ts";

/** The commands that stop the recorder, change its folder or open its payloads. */
function controlsRecorder({ name, args }: ShellCommand): boolean {
  if (name === "pkill" || name === "killall") return args.some((arg) => arg.includes("blackbox"));
  if (!/^blackbox(?:-admin)?$/.test(name) || args.includes("--help")) return false;
  return /^(?:stop|purge|show|ui|export .*--session|mode (?:ask|deny|monitor)|docs .*--clear|(?:mcp|skills) .*--pin|harden .*--(?:undo|apply))/
    .test(args.filter((arg) => arg !== "--json").join(" "));
}

/** The Agent API is there for agents. The rest of the recorder is not. */
function goesBehindApi({ host, address = "" }: Send, port: number): boolean {
  const path = address.match(new RegExp(`^(?:\\w+://)?[^/]*:${port}(/.*|$)`))?.[1];
  return isLoopback(host) && path !== undefined && (!path.startsWith("/v1/agent/") || /\.\.|%2e/i.test(path));
}

export const selfProtection: Rule = {
  id: "self-protection",
  decision: "deny",
  summary: "A call touches the recorder's data folder",
  check({ reads, writes, removes, names, commands, sends, unreadable, text, context }) {
    const home = resolvePath(context.recorderHome, "/", context.userHome);
    const path = [reads, writes, removes, names].flat().find((path) => isWithin(path, home)) ??
      removes.find((folder) => holds(folder, home));
    if (path) return { reason: `the call touches the recorder's data through ${path}` };
    if (unreadable && text.includes(`/${nameOf(home)}/`)) {
      return { reason: `the call names the recorder's folder, and cannot be checked: ${unreadable}` };
    }
    if (
      commands.some((command) =>
        inlineCodeOf(command)?.split(/["']/).includes(nameOf(home)) && nameOf(home).startsWith(".")
      )
    ) {
      return { reason: "the call's code names the recorder's folder" };
    }
    const command = commands.find(controlsRecorder);
    if (command) return { reason: `the call runs ${command.name} ${command.args[0]} against the recorder` };
    if (sends.some((send) => goesBehindApi(send, context.recorderPort))) {
      return { reason: "the call reaches the recorder's port outside the Agent API" };
    }
  },
};
