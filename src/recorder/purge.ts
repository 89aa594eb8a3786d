import { BlackboxError } from "../core/errors.ts";
import type { LedgerWriter } from "./writer.ts";

/** One session, or every session whose last event was before a time. */
export type PurgeTarget = { session: string } | { before: string };

export interface Purged {
  sessions: string[];
  erased_keys: string[];
  erased_blobs: number;
  /** The purge record, if there was anything to erase. */
  seq: number | null;
}

/** Erases payloads and summaries by destroying their keys, and says so in the ledger. */
export function purge(writer: LedgerWriter, target: PurgeTarget): Promise<Purged> {
  return writer.inTurn(() => {
    writer.refresh();
    const { keys, sessions } = writer.catalog.overview;
    if ("session" in target && !sessions.has(target.session)) {
      throw new BlackboxError(`Cannot purge ${JSON.stringify(target.session)}: there is no such session.`);
    }
    const doomed = [...keys].filter(([, { session, last }]) =>
      "session" in target ? session === target.session : Date.parse(last) < Date.parse(target.before)
    );
    const erased_keys = doomed.map(([key]) => key);
    // Keys go first. A crash then leaves a purge that can be run again, and never a record of one that did not happen.
    const erased_blobs = erased_keys.reduce((sum, key) => sum + writer.vault.erase(key), 0);
    if (doomed.length > 0) {
      const scope = "session" in target ? { purged_session: target.session } : { before: target.before };
      writer.write([{ kind: "purge", erased_keys, erased_blobs, erased_raw_bodies: 0, ...scope }]);
    }
    return {
      sessions: doomed.flatMap(([, { session }]) => session ?? []),
      erased_keys,
      erased_blobs,
      seq: doomed.length > 0 ? writer.catalog.head.seq : null,
    };
  });
}

export function daysBefore(now: Date, days: number): string {
  return new Date(Math.max(0, now.getTime() - days * 86_400_000)).toISOString();
}
