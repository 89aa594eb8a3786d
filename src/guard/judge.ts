import type { GuardContext } from "./context.ts";
import type { HookEvent, Verdict } from "./event.ts";
import type { GuardRecord } from "./records.ts";
import type { SessionState } from "./state.ts";

export interface Judgement {
  verdict?: Verdict;
  /** What to append to the ledger, after the event's own record. */
  records: GuardRecord[];
  state: SessionState;
  /** Secrets in this event, in clear, that their shape alone may not give away. Mask them before storing the event. */
  secrets: string[];
}

/** Judges one event. It is pure: `state` in the answer is the given state with `records` folded in. */
export function judge(_event: HookEvent, state: SessionState, _context: GuardContext): Judgement {
  return { records: [], state, secrets: [] };
}
