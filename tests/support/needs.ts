import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "./sandbox.ts";

const ifThere = (path) => existsSync(path) ? path : undefined;

/** A folder of real files that others made. They are kept beside the project, not in it. */
export const sharedData = (name) => ifThere(join(ROOT, "../shared/data", name));

/** A runtime or coding agent from tests/programs. */
export const testProgram = (name) => ifThere(join(ROOT, "tests/programs/node_modules/.bin", name));

export const onPath = (name) => Deno.env.get("PATH").split(delimiter).map((dir) => join(dir, name)).find(ifThere);

/** A Python that has the `anthropic` and `openai` packages. */
export const python = () => ifThere(Deno.env.get("BLACKBOX_TEST_PYTHON") ?? "");

/** Like `Deno.test`, but skipped, with the reason in its name, when what it needs is not on this machine. */
export function testWith(found, needed, name, fn) {
  Deno.test({ name: found ? name : `${name} (skipped: needs ${needed})`, ignore: !found, fn });
}
