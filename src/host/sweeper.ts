import { spawn } from "node:child_process";
import process from "node:process";
import { onDeno } from "./process.ts";
import { mayRunShell, SHELL } from "./shell.ts";

/**
 * Ends whatever a child leaves running. The child cannot have a process group of its own, or it would lose the
 * terminal, so its descendants are known by a variable that they inherit. A daemon, which leaves the session, is spared.
 */
interface Sweeper {
  /** To add to the child's environment. */
  env: Record<string, string>;
  /** Interrupts the child's descendants, as Ctrl-C at a terminal would. */
  interrupt(childPid: number): void;
  /** Resolves when they have all ended. It happens by itself if this process is killed. */
  sweep(childWasKilled?: boolean): Promise<void>;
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
while read -r child && [ "$child" -gt 0 ]; do kill -s INT $(marked | grep -vx "$child"); done
# A kill may have come just as a program was starting, when its variables cannot be read.
[ "$child" = ended ] || sleep 0.1
for signal in 0 TERM 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL; do
  left=$(marked); [ "$left" ] || break
  kill -$signal $left; sleep 0.1
done`;

/** Where there is no shell to run, it does nothing. */
export function startSweeper(): Sweeper {
  const mark = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const said = [`BLACKBOX_CHILD=${mark}`];
  let shell: Shell | undefined;

  async function keepRunning(): Promise<void> {
    // Ctrl-C can kill the shell before it has got to its first line.
    for (let starts = 0; starts < 3 && (shell = startShell()); starts++) {
      said.forEach(shell.say);
      if (!await shell.wasKilled) return;
    }
  }

  function say(line: string): void {
    said.push(line);
    shell?.say(line);
  }

  const done = mayRunShell() ? keepRunning() : Promise.resolve();
  return {
    env: { BLACKBOX_CHILD: mark },
    interrupt: (childPid) => say(String(childPid)),
    sweep: (childWasKilled) => (say(childWasKilled ? "killed" : "ended"), done),
  };
}

interface Shell {
  say(line: string): void;
  /** Resolves when it has ended. */
  wasKilled: Promise<boolean>;
}

function startShell(): Shell | undefined {
  const [args, ignore] = [["-c", SCRIPT], (): void => {}];
  try {
    if (onDeno) {
      const shell = new Deno.Command(SHELL, { args, stdin: "piped", stdout: "null", stderr: "null" }).spawn();
      const input = shell.stdin.getWriter();
      return {
        say: (line) => void input.write(new TextEncoder().encode(`${line}\n`)).catch(ignore),
        wasKilled: shell.status.then(({ signal }) => signal !== null).finally(() => input.close().catch(ignore)),
      };
    }
    const shell = spawn(SHELL, args, { stdio: ["pipe", "ignore", "ignore"] });
    shell.stdin.on("error", ignore);
    return {
      say: (line) => void shell.stdin.write(`${line}\n`),
      wasKilled: new Promise((resolve) => {
        shell.on("error", () => resolve(false)).on("exit", (_, signal) => resolve(signal !== null));
      }),
    };
  } catch {
    return undefined;
  }
}
