/** A flag of a command. Without `value` it is a switch. */
export interface Flag {
  help: string;
  /** What help calls the value, such as `<path>`, or the list of all values allowed. */
  value?: string | readonly string[];
  repeats?: true;
}

type Flags = Record<string, Flag>;

type ValueOf<F extends Flag> = F extends { repeats: true } ? string[]
  : F extends { value: readonly (infer Choice)[] } ? Choice | undefined
  : F extends { value: string } ? string | undefined
  : boolean;

/** A parsed command line. */
export interface Invocation<F extends Flags = Flags> {
  flags: { [Name in keyof F]: ValueOf<F[Name]> };
  positionals: string[];
  /** What follows `--`: the user's own command, or nothing. */
  program: string[];
}

/** All there is to know about a command. Parsing, `--help`, completions and docs/cli.md are made from it. */
export interface Command<F extends Flags = Flags> {
  /** Each form of the command, without the leading `blackbox`. */
  usage: string[];
  about: string;
  /** How many positional arguments it takes at most. */
  positionals?: number;
  takesProgram?: true;
  flags: F;
  examples: string[];
  /** Returns the exit code. Nothing means 0. */
  run(invocation: Invocation<F>): number | void | Promise<number | void>;
}

/** Types `run` by the flags. */
export function defineCommand<const F extends Flags>(command: Command<F>): Command {
  return command as unknown as Command;
}

/** A row of the command table. The command itself loads only when it is needed. */
export interface CommandRow {
  name: string;
  summary: string;
  load(): Promise<{ default: Command }>;
}

export interface CommandGroup {
  title: string;
  commands: CommandRow[];
}

export const JSON_FLAG = { help: "Print one JSON document instead of text" } as const;
