import { BlackboxError, messageOf } from "../core/errors.ts";
import { count } from "../core/words.ts";
import type { SigningKey } from "../ledger/cryptography.ts";
import type { NewFile, OpenFile } from "../ledger/disk.ts";
import { type RecordBody, RECOVERY, signRecord } from "../ledger/record.ts";
import { Vault } from "../ledger/vault.ts";
import { Catalog } from "./catalog.ts";
import type { Home } from "./home.ts";
import type { Machine } from "./machine.ts";
import { loadSigningKey } from "./signing_key.ts";

/** A record to write, and the masked text to encrypt for it. */
export interface Entry {
  body: RecordBody;
  content?: { session: string; payload: string; summary?: string };
}

/** While the disk fails, this many characters of entries are kept to try again. */
const MAX_BACKLOG = 32 * 1024 * 1024;

const encoder = new TextEncoder();

/** The one writer of a ledger. Entries that arrive while a write is under way share the next one, and its sync. */
export class LedgerWriter {
  catalog!: Catalog;
  readonly vault: Vault;
  /** Why the last write failed, until one succeeds. */
  failure: string | undefined;
  /** Entries that are not on disk yet, in order. */
  readonly waiting: Entry[] = [];

  #file: OpenFile | undefined;
  #key!: SigningKey;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #nextWrite: Promise<void> | undefined;

  /** `ownsHome` says whether the caller still holds the home's lock. */
  constructor(
    private readonly machine: Machine,
    private readonly home: Home,
    private readonly ownsHome: () => boolean,
  ) {
    this.vault = new Vault(machine.disk, machine.crypto, home);
    this.vault.prepare();
    this.#open();
  }

  /** Resolves once these entries, and all before them, are synced. After a failure they go with the next write. */
  append(entries: Entry[]): Promise<void> {
    const isFull = this.failure && this.waiting.reduce((sum, entry) => sum + weightOf(entry), 0) > MAX_BACKLOG;
    if (!isFull) this.waiting.push(...entries);
    this.#nextWrite ??= this.inTurn(() => {
      this.#nextWrite = undefined;
      return this.#writeWaiting();
    });
    return isFull ? this.#nextWrite.then(() => this.append(entries)) : this.#nextWrite;
  }

  /** Runs a job when no write is under way. */
  inTurn<T>(job: () => T | Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(job);
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  /** Signs, appends and syncs records that have no payload to wait for. A failure leaves the file as it was. */
  write(bodies: RecordBody[]): void {
    this.refresh();
    this.#write(bodies);
  }

  /** Reads the ledger again if anyone else has touched it. An editor replaces the file that we hold open. */
  refresh(): void {
    if (this.machine.disk.stat(this.home.ledger)?.stamp === this.catalog.state.stamp) return;
    if (!this.ownsHome()) throw new BlackboxError(`Cannot write ${this.home.ledger}: the recorder's lock is gone.`);
    this.#open();
  }

  /** Saves the checkpoint. It is only a cache, so a failure costs no more than a slower start. */
  checkpoint(): void {
    try {
      if (this.ownsHome()) this.catalog.save();
    } catch (error) {
      if (!(error instanceof BlackboxError)) throw error;
    }
  }

  async close(): Promise<void> {
    await this.append([]).catch(() => {});
    this.checkpoint();
    this.catalog.close();
    this.#file?.close();
  }

  async #writeWaiting(): Promise<void> {
    const entries = this.waiting.slice();
    if (entries.length === 0) return;
    try {
      const files: NewFile[] = [];
      const bodies = entries.map(({ body, content }) => {
        if (!content) return body;
        const { fields, file } = this.vault.seal(content.session, content.payload, content.summary);
        files.push(file);
        return { ...body, ...fields };
      });
      // Payloads first: a record must never name one that a power cut could take away.
      await this.machine.disk.writeAll(files);
      this.write(bodies);
      this.waiting.splice(0, entries.length);
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
      throw error;
    }
  }

  #write(bodies: RecordBody[]): void {
    const ts = this.machine.now().toISOString();
    let { head } = this.catalog;
    const records = bodies.map((body) => head = signRecord(body, head, ts, this.#key, this.machine.crypto.sha256));
    const lines = records.map((record) => encoder.encode(JSON.stringify(record) + "\n"));
    try {
      this.#file!.append(joined(lines));
      this.#file!.sync();
    } catch (error) {
      this.#cutBack();
      throw error;
    }
    this.catalog.appended(records.map((record, at) => ({ record, length: lines[at]!.length })));
  }

  /** Drops whatever follows the last whole line. */
  #cutBack(): void {
    const { bytes } = this.catalog.state;
    if (this.machine.disk.stat(this.home.ledger)?.size !== bytes) this.#file!.truncate(bytes);
    this.catalog.appended([]);
  }

  #open(): void {
    const { machine, home } = this;
    const known = this.catalog?.head;
    const catalog = new Catalog(machine, home);
    let file: OpenFile;
    try {
      this.#key = loadSigningKey(machine, home, catalog.chain.key);
      file = machine.disk.open(home.ledger, "append");
    } catch (error) {
      catalog.close();
      throw error;
    }
    if (known?.seq && catalog.record(known.seq)?.hash !== known.hash) catalog.lostHead = known;
    this.catalog?.close();
    this.#file?.close();
    [this.catalog, this.#file] = [catalog, file];
    try {
      this.#repair();
    } catch (error) {
      // The next write then opens the ledger again, and does not append to a torn line.
      catalog.state.stamp = "unrepaired";
      throw error;
    }
    this.checkpoint();
  }

  /** Makes the ledger ready to append to, and notes in it whatever was wrong. */
  #repair(): void {
    const { catalog, machine: { disk, crypto, now }, home } = this;
    const { tornBytes, lostHead, state: { bytes } } = catalog;
    const bodies: RecordBody[] = [];
    const isNew = catalog.state.chain.records === 0;
    if (isNew) {
      const { publicPem } = this.#key;
      bodies.push({ kind: "genesis", key_id: crypto.publicKey(publicPem)!.digest.slice(0, 16), public_key: publicPem });
    }
    if (tornBytes > 0) {
      const name = `after-${catalog.head.seq}-${now().getTime()}.txt`;
      disk.replace(`${home.torn}/${name}`, this.#file!.read(bytes, tornBytes));
      this.#cutBack();
      bodies.push({
        kind: RECOVERY,
        reason: `a torn last line of ${count(tornBytes, "byte")} was set aside in torn/${name}`,
      });
    }
    if (bytes > 0 && this.#file!.read(bytes - 1, 1)[0] !== 0x0a) {
      this.#file!.append(encoder.encode("\n"));
      catalog.appended([{ length: 1 }]);
    }
    if (lostHead) {
      const reason = isNew
        ? `this ledger replaces one that had reached #${lostHead.seq}`
        : `the ledger was cut short or rewritten: it had reached #${lostHead.seq}, and that record is gone`;
      bodies.push({ kind: RECOVERY, reason, lost: isNew ? undefined : true, lost_head: lostHead });
    }
    if (bodies.length > 0) this.#write(bodies);
    [catalog.tornBytes, catalog.lostHead] = [0, undefined];
  }
}

function weightOf({ content }: Entry): number {
  return 512 + (content?.payload.length ?? 0);
}

function joined(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}
