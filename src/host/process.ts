import process from "node:process";

export const onDeno: boolean = typeof Deno !== "undefined";

export function commandLine(): string[] {
  return onDeno ? Deno.args : process.argv.slice(2);
}

/** Sets the exit code and lets the process end by itself, so that piped output is not cut short. */
export function exitWith(code: number): void {
  if (onDeno) Deno.exitCode = code;
  else process.exitCode = code;
}

/** The program and arguments that start this same CLI again. */
export function selfCommand(): string[] {
  if (!onDeno) return [process.execPath, process.argv[1]!];
  return Deno.build.standalone ? [Deno.execPath()] : [Deno.execPath(), "run", "-A", Deno.mainModule];
}

export type StopSignal = "SIGINT" | "SIGTERM" | "SIGHUP";

/** Calls `listener` instead of ending the process when it is told to stop. Returns a function that undoes this. */
export function onStop(listener: (signal: StopSignal) => void): () => void {
  const signals: StopSignal[] = process.platform === "win32" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  const listeners = signals.map((signal) => [signal, () => listener(signal)] as const);
  for (const [signal, handle] of listeners) process.on(signal, handle);
  return () => listeners.forEach(([signal, handle]) => process.off(signal, handle));
}
