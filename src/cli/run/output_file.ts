import { sealCassette } from "../../cassette/chain.ts";
import type { Cassette, Entry, Header } from "../../cassette/format.ts";
import { journalHeadLine, journalLine, readJournal } from "../../cassette/journal.ts";
import { runEndOf } from "../../cassette/outcome.ts";
import { serializeCassette } from "../../cassette/serialize.ts";
import { BlackboxError, messageOf } from "../../core/errors.ts";
import { shellQuote } from "../../core/words.ts";
import { type AppendFile, checkWritable, createAppendFile, isRunning, ownPid } from "../../host/append_file.ts";
import { attempt } from "../../host/failure.ts";
import { basename, exists, readBytes, removeFile, replaceFile } from "../../host/files.ts";
import { nativeSha256 } from "../../host/sha256.ts";

export interface Saved {
  path: string;
  cassette: Cassette;
}

export const journalPathOf = (out: string): string => `${out}.journal`;

export const idFromPath = (path: string): string => basename(path).replace(/\.json$/i, "");

/** The cassette that a run is writing. Until it is saved, its steps are in a journal beside it, which is also its lock. */
export class OutputFile {
  #path: string;
  #header: Header;
  #journal: AppendFile;
  #torn = false;

  /** Throws if the cassette could not be written, so that this is known before the agent starts. */
  constructor(path: string, header: Header) {
    checkReplaceable(path);
    const journal = attempt(`write ${path}`, () => createAppendFile(journalPathOf(path)));
    if (!journal) throw new BlackboxError(explainJournal(path));
    this.#path = path;
    this.#header = header;
    this.#journal = journal;
    try {
      this.#append(journalHeadLine({ pid: ownPid, header }));
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  /** For a cassette that is written in one go, after work that costs something. */
  static check(path: string): void {
    new OutputFile(path, { id: idFromPath(path), createdAt: new Date().toISOString() }).discard();
  }

  journal = (index: number, entry: Entry): void => this.#append(journalLine(index, entry));

  save(entries: Entry[]): Saved {
    try {
      const saved = saveCassette(this.#path, sealCassette(this.#header, entries, nativeSha256));
      this.discard();
      return saved;
    } catch (error) {
      this.#keep(entries);
      throw new BlackboxError(
        `${messageOf(error)} The steps are kept in ${journalPathOf(this.#path)}. ` +
          `When that is mended, run: blackbox recover ${shellQuote(this.#path)}`,
      );
    }
  }

  discard(): void {
    this.#journal.close();
    removeFile(journalPathOf(this.#path));
  }

  /** Leaves the journal for `recover`, with the run's outcome if there is room for it. */
  #keep(entries: Entry[]): void {
    try {
      if (runEndOf(entries)) this.journal(entries.length - 1, entries.at(-1)!);
    } catch {
      // The steps before it are there, and the caller reports the cause.
    }
  }

  #append(line: string): void {
    // A write that failed may have left half a line, and only the last line may be one.
    if (this.#torn) return;
    this.#torn = true;
    attempt(`write ${journalPathOf(this.#path)}`, () => this.#journal.append(line));
    this.#torn = false;
  }
}

/** Only a complete cassette replaces a file. An incomplete one goes beside it. */
export function saveCassette(wanted: string, cassette: Cassette): Saved {
  let path = wanted;
  for (let n = 1; !runEndOf(cassette.steps) && exists(path); n++) {
    path = `${wanted.replace(/\.json$/i, "")}.incomplete${n > 1 ? `-${n}` : ""}.json`;
  }
  replaceFile(path, serializeCassette(cassette));
  return { path, cassette };
}

/** A mistyped --out must not cost the user a file. */
export function checkReplaceable(path: string): void {
  if (/[\\/]$/.test(path)) throw new BlackboxError(`Cannot write ${path}: it names a folder. Add a file name.`);
  if (!exists(path)) return;
  attempt(`write ${path}`, () => checkWritable(path));
  const text = new TextDecoder().decode(readBytes(path)).replaceAll("\0", "");
  if (!text.trim() || text.includes('"prevHash"') || text.startsWith("version https://git-lfs")) return;
  throw new BlackboxError(
    `Cannot write ${path}: a file is there that is not a cassette. Remove it, or choose another name.`,
  );
}

/** The process that is writing this journal, if it still runs. */
export function writerOf(journalPath: string): number | undefined {
  const firstLine = new TextDecoder().decode(readBytes(journalPath).subarray(0, 65536)).match(/^.*\n/)?.[0] ?? "";
  const pid = readJournal(firstLine, journalPath).head?.pid;
  return pid !== undefined && isRunning(pid) ? pid : undefined;
}

export function explainJournal(out: string): string {
  const journal = journalPathOf(out);
  const writer = exists(journal) ? writerOf(journal) : undefined;
  if (writer) {
    return `Cannot write ${out}: another run (process ${writer}) is writing it. Wait for it, or choose another --out.`;
  }
  return `Cannot write ${out}: the journal of a run that did not end is there (${journal}). ` +
    `Save its steps with: blackbox recover ${shellQuote(out)}\nOr delete the journal.`;
}
