import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** A line from agent.mjs. */
interface News {
  pid?: number;
  link?: string;
  /** Of a model's reply or a tool's result whose end it saw. */
  text?: string;
  journalled?: boolean;
  retried?: true;
  finished?: true;
}

/** A command that runs the agent, in a process group of its own, as a shell would start it. */
export class Run {
  readonly cli: ChildProcessWithoutNullStreams;
  readonly news: News[] = [];
  readonly exited: Promise<number | null>;
  stderr = "";
  /** Resolves when all its output has come. */
  readonly closed: Promise<unknown>;
  #groupEnded = false;
  #onNews = (): void => {};

  constructor([program, ...args]: string[], cwd: string, env: Record<string, string | undefined>) {
    this.cli = spawn(program!, args, { cwd, env, detached: true });
    this.exited = once(this.cli, "exit").then(([code]) => code);
    this.closed = once(this.cli, "close");
    this.cli.stderr.on("data", (chunk) => this.stderr += chunk);
    createInterface(this.cli.stdout).on("line", (line) => {
      this.news.push(JSON.parse(line));
      this.#onNews();
    });
  }

  /** Resolves when the agent has told that many lines, or the command is over. */
  async told(lines: number): Promise<void> {
    const enough = new Promise<void>((resolve) => (this.#onNews = () => this.news.length >= lines && resolve())());
    await Promise.race([enough, this.exited]);
  }

  /** Signals one of this run's processes, unless it has ended. The group is what Ctrl-C reaches. */
  signal(whom: "cli" | "agent" | "group", signal: Deno.Signal): void {
    const pid = { cli: this.cli.pid, agent: this.news[0]?.pid, group: -this.cli.pid! }[whom];
    try {
      if (pid && !this.#groupEnded) Deno.kill(pid, signal);
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }

  /** Waits for the command, and checks that no process or port outlives it. Only a killed one gets time for that. */
  async ended(): Promise<number | null> {
    await eventually("the command never ended", () => this.cli.exitCode !== null || this.cli.signalCode !== null, 2);
    if (this.cli.signalCode) await eventually("a process outlived the killed command", () => !this.#survivors());
    else assert.equal(this.#survivors(), "", "a process outlived the command");
    this.#groupEnded = true;
    await this.closed;
    const link = this.news[0]?.link;
    if (link) await eventually("a port outlived the command", () => isFree(Number(new URL(link).port)));
    return this.exited;
  }

  #survivors(): string {
    const rows = spawnSync("ps", ["-A", "-o", "pgid=,stat=,comm="]).stdout.toString().split("\n");
    return rows.filter((row) => new RegExp(`^ *${this.cli.pid} +[^Z ]`).test(row)).join("\n");
  }

  async kill(): Promise<void> {
    this.signal("group", "SIGKILL");
    this.cli.stdin.destroy();
    await this.closed;
  }
}

function isFree(port: number): boolean {
  try {
    Deno.listen({ hostname: "127.0.0.1", port }).close();
    return true;
  } catch {
    return false;
  }
}

async function eventually(complaint: string, holds: () => boolean, everyMs = 100): Promise<void> {
  for (const deadline = Date.now() + 60_000; !holds(); await sleep(everyMs)) {
    assert.ok(Date.now() < deadline, complaint);
  }
}
