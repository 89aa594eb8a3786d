// The hook's side of the spool. It loads the runtime's cryptography, so import it only once it is needed.
import type { Home } from "../recorder/home.ts";
import { type Delivery, INTAKE_PATH } from "../recorder/intake_protocol.ts";
import { addToSpool, spooledNames } from "../recorder/spool.ts";
import { cryptography } from "./cryptography.ts";
import { disk } from "./private_disk.ts";
import { callRecorder } from "./recorder_client.ts";

export function spoolEvent(home: Home, delivery: Delivery): void {
  addToSpool(disk, cryptography, home, delivery, new Date());
}

/**
 * Posts the spool to a recorder that runs as another user and cannot read it. Resolves to whether it is now empty: until
 * it is, a new event has to join the spool to keep its place.
 */
export async function handOverSpool(home: Home, port: number, token: string, timeoutMs: number): Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  for (const name of spooledNames(disk, home)) {
    const path = `${home.spool}/${name}`;
    const body = disk.read(path);
    if (!body) continue;
    if (Date.now() >= deadline) return false;
    const reply = await callRecorder({ port, token, path: INTAKE_PATH, body, timeoutMs: deadline - Date.now() })
      .catch(() => undefined);
    if (![200, 400, 413].includes(reply?.status ?? 0)) return false;
    disk.remove(path);
  }
  return true;
}
