// A model that takes no time: it reads each request to its end, parses nothing, and sends the next ready answer.
import { createServer } from "node:http";

const message = (turn, content) =>
  JSON.stringify({
    id: `msg_01${String(turn).padStart(22, "A")}`,
    type: "message",
    role: "assistant",
    model: "bench",
    content,
    stop_reason: content[0].type === "text" ? "end_turn" : "tool_use",
    stop_sequence: null,
    usage: { input_tokens: 500 * turn, output_tokens: 40 },
  });

const toolUse = (n, name, input) => ({ type: "tool_use", id: `toolu_01${String(n).padStart(22, "A")}`, name, input });

export const longAnswers = (turns) =>
  Array.from(
    { length: turns },
    (_, page) =>
      message(page, [page < turns - 1 ? toolUse(page, "read_page", { page }) : { type: "text", text: "Done." }]),
  );

export const TRIP_ANSWERS = [
  message(0, ["Lisbon", "Oslo"].map((city, n) => toolUse(n, "get_weather", { city }))),
  message(1, [{ type: "text", text: "Lisbon." }]),
];

const JSON_HEADERS = { "content-type": "application/json" };

/** A `fetch` that gives the answers in turn. */
export function readyFetch(answers) {
  let turn = 0;
  return () => Promise.resolve(new Response(answers[turn++], { headers: JSON_HEADERS }));
}

/** Listens on a free port. `respond` is given each response to write. */
export async function listen(respond) {
  const server = createServer((request, response) => request.resume().on("end", () => respond(response)));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

export function serveAnswers(answers) {
  let turn = 0;
  return listen((response) => response.writeHead(200, JSON_HEADERS).end(answers[turn++ % answers.length]));
}
