import type { Reply } from "../cassette/format.ts";
import type { Masker } from "../cassette/masker.ts";
import type { Message, ModelRequest } from "../cassette/messages.ts";
import type { Tokens } from "../cassette/usage.ts";
import type { Json, JsonObject } from "../core/json.ts";

/** One wire API: small pure functions between its JSON and the cassette's neutral shapes. */
export interface Codec {
  api: string;
  /** The body's field that holds the conversation. */
  listKey: string;
  /** The operation that a path names, without its base, or `undefined` when the path is not this API's. */
  endpointOf(path: string): string | undefined;
  /** One item of the conversation. Items that differ give messages that differ. It never throws. */
  readMessage(item: Json): Message;
  /** The item with the content of its `nth` tool result replaced. */
  withToolResult(item: Json, nth: number, content: string, isError: boolean): Json;
  /** A body that holds placeholders, as one that the provider accepts. Throws a BlackboxError if there is none. */
  prepareLive(body: JsonObject, past: Past): JsonObject;
}

/** What a live fork knows of the calls that it replayed. */
export interface Past {
  /** Whether an id is one that replay handed out, and so unknown to the provider. */
  isPlaceholder(id: string): boolean;
  /** Each replayed call, oldest first: the body that the agent sent, and the reply that it got. */
  exchanges(): { body: JsonObject; reply: Reply }[];
}

/** A provider's response as it arrived: the text, or `base64` for bytes that are not text. */
export interface Received {
  status: number;
  /** Only the headers that `keptHeaders` picks. */
  headers: Record<string, string>;
  text?: string;
  base64?: string;
  /** The body stopped before its end, because the agent gave up or the network did. */
  cut?: true;
}

/** What a reply passes through on its way into a cassette. */
export interface Scrubbers {
  /** The placeholder for an id that the provider issued: `call-N` for a tool call's, `id-N` for any other. */
  rename(id: string, kind: "call" | "id"): string;
  masker: Masker;
}

export interface StoredReply {
  reply: Reply;
  tokens?: Tokens;
}

/** A response to hand to the agent. */
export interface Served {
  status: number;
  headers: Record<string, string>;
  /** A stream has one chunk for each event, and any other text is one chunk. */
  chunks: string[];
  /** Of a stream: the first chunk that tells a client that the reply is over. */
  closingAt?: number;
  base64?: string;
}

export type RequestFrame = Omit<ModelRequest, "messages">;
