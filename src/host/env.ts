/** An environment variable. It is unset where there is no environment, or Deno does not permit reading it. */
export function readEnv(name: string): string | undefined {
  const { Deno: deno, process } = globalThis as Partial<typeof globalThis>;
  return mayReadEnv(name) && (deno ? deno.env.get(name) : process?.env?.[name]) || undefined;
}

/** Whether `readEnv` tells the truth about a variable. */
export function mayReadEnv(name: string): boolean {
  const { Deno: deno } = globalThis as Partial<typeof globalThis>;
  return !deno || deno.permissions.querySync({ name: "env", variable: name }).state === "granted";
}
