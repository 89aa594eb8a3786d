/** An environment variable. It is unset where there is no environment, or Deno does not permit reading it. */
export function readEnv(name: string): string | undefined {
  const { Deno: deno, process } = globalThis as Partial<typeof globalThis>;
  if (!deno) return process?.env?.[name] || undefined;
  const permitted = deno.permissions.querySync({ name: "env", variable: name }).state === "granted";
  return permitted && deno.env.get(name) || undefined;
}
