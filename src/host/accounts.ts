import { spawnSync } from "node:child_process";
import process from "node:process";
import { BlackboxError } from "../core/errors.ts";
import { causeOf } from "./failure.ts";

export interface Account {
  uid: number;
  gid: number;
  home: string;
}

/** The machine's own programs and accounts, as found on `path` alone. */
export class System {
  constructor(readonly path: string, readonly platform: string = process.platform) {}

  /** Runs a program to its end, and returns what it printed. */
  run([program, ...args]: string[], as?: Account, cwd = "/"): string {
    const env = { PATH: this.path, HOME: as?.home ?? this.find("root")?.home };
    const { status, stdout, stderr, error } = spawnSync(program!, args, {
      cwd,
      env,
      uid: as?.uid,
      gid: as?.gid,
      encoding: "utf8",
    });
    if (status === 0) return stdout;
    const cause = error ? causeOf(error) : stderr.trim().replace(/\.$/, "") || `it exited with ${status}`;
    throw new BlackboxError(`Cannot run ${[program, ...args].join(" ")}: ${cause}.`);
  }

  find(name: string): Account | undefined {
    const isMac = this.platform === "darwin";
    const [program, ...args] = isMac ? ["id", "-P", "--", name] : ["getent", "passwd", "--", name];
    const { status, stdout } = spawnSync(program!, args, { env: { PATH: this.path }, encoding: "utf8" });
    if (status !== 0) return undefined;
    const fields = stdout.trim().split(":");
    return { uid: Number(fields[2]), gid: Number(fields[3]), home: fields.at(-2)! };
  }

  account(name: string): Account {
    const account = this.find(name);
    if (account) return account;
    throw new BlackboxError(`Cannot find the user ${JSON.stringify(name)} on this machine.`);
  }

  /** A number that no user or group has, in the range that macOS leaves for services. */
  freeId(): number {
    const tables = [["/Users", "UniqueID"], ["/Groups", "PrimaryGroupID"]];
    const taken = tables.flatMap((table) => this.run(["dscl", ".", "-list", ...table]).match(/\d+$/gm) ?? []);
    for (let id = 499; id >= 450; id--) if (!taken.includes(String(id))) return id;
    throw new BlackboxError("Cannot add a user: every id from 450 to 499 is taken.");
  }
}

export function isRoot(): boolean {
  return process.geteuid?.() === 0;
}

/**
 * Makes file calls with an account's rights instead of root's. A link that was planted in that account's folder then
 * leads nowhere that the account could not go itself.
 */
export function withRightsOf<T>({ uid, gid }: Account, calls: () => T): T {
  const [ownUid, ownGid] = [process.geteuid!(), process.getegid!()];
  process.setegid!(gid);
  process.seteuid!(uid);
  try {
    return calls();
  } finally {
    process.seteuid!(ownUid);
    process.setegid!(ownGid);
  }
}
