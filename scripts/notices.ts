import { readdirSync, readFileSync } from "node:fs";

const PACKAGE_NAME = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

const manifestOf = (name: string): { version: string; dependencies?: object } =>
  JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));

/** Each package that `entry` imports, and each that those depend on. */
async function packagesIn(entry: string): Promise<string[]> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json", entry] }).output();
  if (!success) throw new Error(`Cannot list what ${entry} imports.`);
  const { modules }: { modules: { specifier: string }[] } = JSON.parse(new TextDecoder().decode(stdout));
  // The project itself may be below a node_modules folder.
  const outside = modules.map(({ specifier }) => specifier.replace(new URL("..", import.meta.url).href, ""));
  const names = new Set(outside.flatMap((specifier) => specifier.match(PACKAGE_NAME)?.[1] ?? []));
  for (const name of names) for (const needed of Object.keys(manifestOf(name).dependencies ?? {})) names.add(needed);
  return [...names].sort();
}

function noticeOf(name: string): string {
  const file = readdirSync(`node_modules/${name}`).find((file) => /^licen[cs]e/i.test(file));
  if (!file) throw new Error(`Cannot bundle ${name}: it has no licence file.`);
  const licence = readFileSync(`node_modules/${name}/${file}`, "utf8").trim();
  return `${"-".repeat(80)}\n${name} ${manifestOf(name).version}\n\n${licence}\n`;
}

/** The licences of the code that a bundle of `entry` holds, which must be shipped with it. */
export async function thirdPartyNotices(entry: string): Promise<string> {
  const notices = (await packagesIn(entry)).map(noticeOf);
  return ["The blackbox command holds code from these packages.\n", ...notices].join("\n");
}
