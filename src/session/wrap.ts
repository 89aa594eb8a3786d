import { decodeValue, encodeValue } from "../cassette/values.ts";
import type { Json } from "../core/json.ts";
import { describeCall } from "../engine/calls.ts";
import type { CallStart } from "../engine/protocol.ts";
import { type Channel, refusalError } from "./channel.ts";

// What the AI SDK, LangChain, the Agents SDK and MCP hand a tool after its input: the run's own state, not an argument.
const FRAMEWORK_FIELDS = [["toolCallId", "messages"], ["configurable"], ["toolCall"], ["context", "usage"], [
  "requestId",
  "signal",
]];

function isFrameworkState(arg: unknown): boolean {
  return typeof arg === "object" && arg !== null &&
    FRAMEWORK_FIELDS.some((fields) => fields.every((field) => field in arg));
}

/** Runs a tool, or takes a value, through the engine: for real, or from the recording. */
export async function callThrough(
  channel: Channel,
  kind: "tool" | "value",
  name: string,
  args: unknown[],
  run: () => unknown,
): Promise<unknown> {
  if (channel.insideTool) return run();
  const owner = describeCall({ kind, name });

  let start: CallStart = { kind: "value", name };
  try {
    const own = args.filter((arg, at) => at === 0 || !isFrameworkState(arg));
    while (own.length > 0 && own.at(-1) === undefined) own.pop();
    if (kind === "tool") start = { kind, name, args: encodeValue(own, owner, "args") as Json[] };
  } catch (error) {
    throw await channel.fail(error);
  }

  const call = channel.start(start);
  const answer = call.answer instanceof Promise ? await call.answer : call.answer;
  if (answer.verb === "refused") throw refusalError(answer.message);
  if (answer.verb === "recorded") {
    const { result, error, open } = answer.recorded;
    if (open) return channel.outwait(open).tooLong;
    if (error !== undefined) throw decodeValue(error);
    return decodeValue(result);
  }

  const [field, settled] = await channel.asTool(run).then(
    (result) => ["result", result] as const,
    (error) => ["error", error] as const,
  );
  let stored: Json;
  try {
    stored = encodeValue(settled, owner, field);
  } catch (error) {
    throw await channel.fail(error);
  }
  await call.end({ [field]: stored });
  if (field === "error") throw settled;
  return settled;
}
