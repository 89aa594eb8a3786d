import { spawn } from "node:child_process";
import process from "node:process";
import { onDeno } from "./process.ts";
import { mayRunShell, SHELL } from "./shell.ts";

/**
 * Ends whatever a child leaves running. The child cannot have a process group of its own, or it would lose the
 * terminal, so its descendants are known by a variable that they inherit. A daemon, which leaves the session, is spared.
 */
export interface Sweeper {
  /** To add to the child's environment. */
  env: Record<string, string>;
  /** Interrupts the child's descendants, as Ctrl-C at a terminal would. */
  interrupt(childPid: number): void;
  /** Resolves when they have all ended. It happens by itself if this process is killed. */
  sweep(): Promise<void>;
}

// A process of its own, so that it outlasts kill -9 of this one. A shell starts in a millisecond, and may read /proc
// where Deno with narrow permissions may not.
const SCRIPT = String.raw`# blackbox sweeper
trap '' HUP INT QUIT TERM
read -r mark || exit
if read -r stat < /proc/$$/stat; then
  set -- $(echo "$stat" | sed 's/.*) //'); session=$4
  marked() {
    grep -lsE "\) . [0-9]+ [0-9]+ $session " /proc/[0-9]*/stat | sed 's/stat$/environ/' |
      xargs grep -lsF "$mark" /dev/null | cut -d/ -f3
  }
else
  group=$(ps -o pgid= -p $$)
  marked() {
    ps -Eww -o pid=,command= -g $group | while read -r pid rest; do case $rest in *"$mark"*) echo $pid; esac; done
  }
fi
while read -r child && [ "$child" != ended ]; do kill -s INT $(marked | grep -vx "$child"); done
# Without that word the parent was killed, perhaps just as its child was starting.
[ "$child" ] || sleep 0.1
for signal in 0 TERM 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL; do
  left=$(marked); [ "$left" ] || break
  kill -$signal $left; sleep 0.1
done`;

const NO_SWEEPER: Sweeper = { env: {}, interrupt() {}, sweep: () => Promise.resolve() };

/** Where there is no shell to run, it does nothing. */
export function startSweeper(): Sweeper {
  const shell = mayRunShell() ? startShell() : undefined;
  if (!shell) return NO_SWEEPER;
  const mark = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  shell.say(`BLACKBOX_CHILD=${mark}`);
  return {
    env: { BLACKBOX_CHILD: mark },
    interrupt: (childPid) => shell.say(String(childPid)),
    sweep: () => (shell.say("ended"), shell.exited),
  };
}

function startShell(): { say(line: string): void; exited: Promise<void> } | undefined {
  const [args, ignore] = [["-c", SCRIPT], (): void => {}];
  try {
    if (onDeno) {
      const shell = new Deno.Command(SHELL, { args, stdin: "piped", stdout: "null", stderr: "null" }).spawn();
      const input = shell.stdin.getWriter();
      return {
        say: (line) => void input.write(new TextEncoder().encode(`${line}\n`)).catch(ignore),
        exited: shell.status.then(() => input.close()).catch(ignore),
      };
    }
    const shell = spawn(SHELL, args, { stdio: ["pipe", "ignore", "ignore"] });
    const exited = new Promise<void>((resolve) => shell.on("error", () => resolve()).on("exit", () => resolve()));
    shell.stdin.on("error", ignore);
    return { say: (line) => void shell.stdin.write(`${line}\n`), exited };
  } catch {
    return undefined;
  }
}
