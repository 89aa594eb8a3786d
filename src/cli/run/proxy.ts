import { messageOf } from "../../core/errors.ts";
import { type Link, SEEN_HEADER } from "../../engine/protocol.ts";
import type { Incoming, Outbound } from "../../host/loopback_server.ts";
import { Channel } from "../../session/channel.ts";
import { sessionFetch } from "../../session/fetch.ts";

export type Proxy = (request: Incoming, target: URL) => Promise<Outbound>;

// These describe one hop, and `fetch` sets its own.
const OF_ONE_HOP =
  /^(?:host|connection|keep-alive|upgrade|expect|te|transfer-encoding|content-length|accept-encoding|proxy-.*)$/;

const NO_TOOLS = {
  run: <T>(_: unknown, task: () => T): Promise<T> => Promise.resolve(task()),
  current: (): void => {},
};

/** Does for an agent with no Blackbox code what its own `bb.fetch` would do. When `offline`, nothing is sent on. */
export function openProxy(link: Link, offline: boolean): Proxy {
  const upstream: typeof fetch = offline ? () => Promise.resolve(new Response(null, { status: 404 })) : fetch;
  const recording = sessionFetch(new Channel(link, false, NO_TOOLS), upstream);

  return async ({ method, headers, body, onHangUp }, target) => {
    const hangUp = new AbortController();
    onHangUp(() => hangUp.abort());
    try {
      const response = await (headers[SEEN_HEADER] ? upstream : recording)(target, {
        method,
        headers: Object.entries(headers).filter(([name]) => !OF_ONE_HOP.test(name) && name !== SEEN_HEADER),
        body: body.length > 0 ? body : undefined,
        redirect: "manual",
        signal: hangUp.signal,
      });
      // `fetch` has already unpacked the body.
      const passed = [...response.headers].filter(([name]) => !OF_ONE_HOP.test(name) && name !== "content-encoding");
      return { status: response.status, headers: Object.fromEntries(passed), body: response.body };
    } catch (error) {
      const message = `[blackbox] The provider could not be reached: ${messageOf((error as Error).cause ?? error)}`;
      const headers = { "content-type": "application/json" };
      return { status: 502, headers, body: JSON.stringify({ type: "error", error: { type: "api_error", message } }) };
    }
  };
}
