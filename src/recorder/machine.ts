import type { Cryptography } from "../ledger/cryptography.ts";
import type { Disk } from "../ledger/disk.ts";

/** All that the recorder is handed of the world. */
export interface Machine {
  disk: Disk;
  crypto: Cryptography;
  now(): Date;
}
