import { startTimer } from "../core/timers.ts";
import type { RecordedCall } from "./calls.ts";

/** How long to wait for what took `recordedMs` in the recording. Generous, since a busy machine must not fail a replay. */
export function patienceFor(recordedMs: number): number {
  return Math.min(5_000 + 2 * Math.max(0, recordedMs), 120_000);
}

/** Lets recorded calls end in the order in which they ended when recorded, whatever order they now start in. */
export class Turnstile {
  #queue: RecordedCall[];
  #passed = 0;
  #arrived = new Map<RecordedCall, () => void>();
  #afterAll: (() => void)[] = [];
  #stopTimer?: () => void;
  #onStall: (missing: RecordedCall) => void;

  /** `onStall` hears of a call that others wait for and that does not come. */
  constructor(calls: RecordedCall[], onStall: (missing: RecordedCall) => void) {
    this.#queue = calls.filter(({ end }) => !end.unfinished).sort((a, b) => a.end.order! - b.end.order!);
    this.#onStall = onStall;
  }

  get isEmpty(): boolean {
    return this.#passed === this.#queue.length;
  }

  /** Calls `pass` when it is this call's turn, which may be at once. */
  arrive(call: RecordedCall, pass: () => void): void {
    if (call.end.unfinished) return pass();
    this.#arrived.set(call, pass);
    this.#advance();
  }

  afterAll(pass: () => void): void {
    this.#afterAll.push(pass);
    this.#advance();
  }

  close(): void {
    this.#stopTimer?.();
  }

  #advance(): void {
    this.close();
    let next: RecordedCall | undefined;
    while ((next = this.#queue[this.#passed]) && this.#arrived.has(next)) {
      this.#passed++;
      this.#arrived.get(next)!();
      this.#arrived.delete(next);
    }
    if (!next) return this.#afterAll.splice(0).forEach((pass) => pass());
    if (this.#arrived.size + this.#afterAll.length === 0) return;
    const missing = next;
    const since = Math.min(missing.startedAt, ...Array.from(this.#arrived.keys(), (call) => call.startedAt));
    this.#stopTimer = startTimer(patienceFor(missing.startedAt - since), () => this.#onStall(missing));
  }
}
