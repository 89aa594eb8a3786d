/** How deeply a JSON document may nest. It leaves room for the tags around the deepest value that a tool may return. */
export const MAX_DEPTH = 1000;

/** How many messages one request may hold. Without a limit, ranges could double the number at every step. */
export const MAX_MESSAGES = 1_000_000;
