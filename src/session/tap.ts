import { encodeValue } from "../cassette/values.ts";
import { toBase64 } from "../core/base64.ts";
import { startTimer } from "../core/timers.ts";
import type { CallEnd } from "../engine/protocol.ts";
import { watchForClose } from "../providers/closing.ts";
import type { Codec, Received } from "../providers/codec.ts";
import { maskPieces } from "../providers/mask_pieces.ts";
import { keptHeaders } from "../providers/recognize.ts";
import { bodyStream, responseAt } from "./body_stream.ts";
import type { Channel, StartedCall } from "./channel.ts";

// After its closing event a stream may still send usage, or be left open by the server.
const LINGER_MS = 200;
// If the process exits in mid-stream, the journal has at least what had come by then.
const SNAPSHOT_MS = 250;

export function failureOf(error: unknown): CallEnd {
  return { error: encodeValue(error instanceof Error ? error : new Error(String(error)), "a model call", "error") };
}

/**
 * The provider's own response, chunk by chunk as it arrives, while a copy is kept. The body is drawn whether or not the
 * agent reads it. Only its end is held back, until the engine has it.
 */
export async function tap(
  response: Response,
  codec: Codec,
  call: StartedCall,
  channel: Channel,
  signal?: AbortSignal,
): Promise<Response> {
  const chunks: Uint8Array[] = [];
  const received = (upTo: number, cut?: true): Received =>
    maskPieces(codec, {
      status: response.status,
      headers: keptHeaders(response.headers),
      ...contentOf(chunks.slice(0, upTo)),
      cut,
    }, channel.maskKeys);
  if (!response.body) {
    await call.end({ received: received(0) });
    return response;
  }

  const reader = response.body.getReader();
  // Gemini also streams as one JSON array.
  const isStream = response.headers.get("content-type")?.includes("event-stream") || codec.api === "gemini";
  const [closes, decoder] = isStream ? [watchForClose(codec), new TextDecoder()] : [];
  let [released, delivered] = [0, 0];
  let closing = false, drained = false, refused = false;
  let failure: { error: unknown } | undefined;
  let reported: Promise<void> | undefined;
  let wake = (): void => {};

  const snapshot = (): void => void call.end({ received: received(chunks.length, true), unfinished: true });
  let stopTimer = startTimer(SNAPSHOT_MS, snapshot, true);
  channel.beforeFinish.add(snapshot);

  function report(end: CallEnd): Promise<void> {
    stopTimer();
    channel.beforeFinish.delete(snapshot);
    return reported = call.end(end).catch((error) => {
      [failure, refused] = [{ error }, true];
      reader.cancel(error).catch(() => {});
    });
  }

  function release(): void {
    // A client may stop reading at the closing event, so it must not get one that the journal lacks.
    if (!refused) released = chunks.length;
    wake();
  }

  async function draw(): Promise<void> {
    try {
      for (let read; !(read = await reader.read()).done;) {
        chunks.push(read.value);
        if (!closing && !reported && closes?.(decoder!.decode(read.value, { stream: true }))) {
          closing = true;
          stopTimer();
          stopTimer = startTimer(
            LINGER_MS,
            () => report({ received: received(chunks.length) }).then(() => (closing = false, release())),
          );
        }
        if (!closing) release();
      }
    } catch (error) {
      failure = { error };
    }
    const broke = failure && !signal?.aborted ? failureOf(failure.error) : undefined;
    await (reported ?? report({ received: received(chunks.length, broke && true), ...broke }));
    drained = true;
    release();
  }

  const body = bodyStream({
    async next() {
      while (delivered === released && !drained) await new Promise<void>((resolve) => wake = resolve);
      if (delivered < released) return chunks[delivered++];
      if (failure) throw failure.error;
    },
    giveUp(how, reason) {
      // After an abort a client still hands on the events that it has read, so it matters just how many those were.
      if (!reported || how === "aborted") report({ received: received(delivered, true), aborted: true });
      reader.cancel(reason).catch(() => {});
      return reported;
    },
  }, signal);
  draw();
  return responseAt(response.url, body, {
    status: response.status,
    statusText: response.statusText,
    headers: response.headers,
  });
}

function contentOf(chunks: Uint8Array[]): Pick<Received, "text" | "base64"> {
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  try {
    // As a stream, so that a body that is cut in mid-character is still text.
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true }) };
  } catch {
    return { base64: toBase64(bytes) };
  }
}
