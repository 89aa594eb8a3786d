// A provider on 127.0.0.1 for the trials' agent. It asks for two tools a turn, and can drop a connection.
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const TURNS = 5;

/** In its `call`th answer, after `share` (0 to 1) of the bytes, by a reset or by an orderly close. */
type Drop = { call: number; share: number; reset: boolean };

export interface Model extends Disposable {
  url: string;
  drop?: Drop;
}

export async function startModel(): Promise<Model> {
  let calls = 0;
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined) as { messages: unknown[]; stream: boolean } | undefined;
    if (!body) return;
    const message = messageFor(body.messages.length >> 1);
    const drop = model.drop?.call === calls++ ? model.drop : undefined;
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    await send(response, new TextEncoder().encode(body.stream ? eventsOf(message) : JSON.stringify(message)), drop);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const model: Model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  return model;
}

/** In pieces that are cut without regard to events or characters, so that a fault can strike between two. */
async function send(response: ServerResponse, whole: Uint8Array, drop?: Drop): Promise<void> {
  const bytes = drop ? whole.subarray(0, Math.max(1, Math.floor(drop.share * whole.length))) : whole;
  for (let at = 0; at < bytes.length; at += 701) {
    response.write(bytes.subarray(at, at + 701));
    await sleep(1);
  }
  if (!drop) response.end();
  else if (drop.reset) response.socket?.resetAndDestroy();
  else response.socket?.end();
}

type Block = { type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: object };

function messageFor(turn: number): { content: Block[]; stop_reason: string; [field: string]: unknown } {
  const keys = turn < TURNS - 1 ? [`key ${turn}`, `other key ${turn}`] : [];
  return {
    ...{ id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model: "trial" },
    content: [
      { type: "text", text: `Turn ${turn}. ${"Grüße 🌍 ".repeat(60)}` },
      ...keys.map((key): Block => ({
        type: "tool_use",
        id: `toolu_${crypto.randomUUID()}`,
        name: "lookup",
        input: { key },
      })),
    ],
    stop_reason: keys.length > 0 ? "tool_use" : "end_turn",
    usage: { input_tokens: 1, output_tokens: 1 },
  };
}

function eventsOf({ content, stop_reason, ...message }: ReturnType<typeof messageFor>): string {
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap((block, index) => {
      const [empty, deltas] = block.type === "text"
        ? [{ text: "" }, block.text.match(/.{1,200}/gu)!.map((text) => ({ type: "text_delta", text }))]
        : [{ input: {} }, [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }]];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
