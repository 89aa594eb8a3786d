import { eitherWay, required } from "../../arguments.ts";

export { TRACE_FLAG } from "../../run/flags.ts";

export function cassettePath(positionals: string[], trace: string | undefined): string {
  return required(eitherWay(positionals[0], trace, "--trace"), "the cassette");
}
