import type { Cryptography } from "../ledger/cryptography.ts";
import type { Disk } from "../ledger/disk.ts";
import { fingerprinter, maskJson } from "../ledger/masking.ts";
import type { Home } from "./home.ts";
import type { Delivery } from "./intake_protocol.ts";
import { ensureToken } from "./tokens.ts";

/** Keeps a delivery for later, masked as the recorder would mask it. The names of the files give their order. */
export function addToSpool(disk: Disk, crypto: Cryptography, home: Home, delivery: Delivery, now: Date): void {
  const fingerprint = fingerprinter(crypto, ensureToken(disk, crypto, home.ingestToken));
  const masked = maskJson({ ...delivery, spooled_at: now.toISOString() }, fingerprint);
  // Counting on from the last name keeps the order even when the clock is set back.
  const place = Math.max(now.getTime(), 1 + (parseInt(spooledNames(disk, home).at(-1) ?? "") || 0));
  disk.replace(`${home.spool}/${String(place).padStart(15, "0")}-${delivery.id}.json`, JSON.stringify(masked));
}

/** The files that wait in the spool, oldest first. */
export function spooledNames(disk: Disk, home: Home): string[] {
  return disk.list(home.spool).filter((name) => name.endsWith(".json"));
}
