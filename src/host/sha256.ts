import crypto from "node:crypto";
import type { Hasher } from "../core/sha256.ts";

/** The runtime's own SHA-256. The one-call form is quicker, and came with Node 20.12. */
export const nativeSha256: Hasher = crypto.hash
  ? (data) => crypto.hash("sha256", data)
  : (data) => crypto.createHash("sha256").update(data).digest("hex");
