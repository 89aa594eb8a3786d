/** A path into a value, one key longer, as JavaScript writes it: `messages[2].parts`, `flags["anthropic-beta"]`. */
export function pathTo(path: string, key: string | number): string {
  if (typeof key === "number" || !/^[A-Za-z_$][\w$]*$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path ? `${path}.${key}` : key;
}

/** A file's path without its `.json`, to name the files that go beside it. */
export function stemOf(path: string): string {
  return path.replace(/\.json$/i, "");
}
