/** Milliseconds since 1970 as ISO text, or `undefined` when no date has that number. */
export function isoTime(milliseconds: number): string | undefined {
  return new Date(milliseconds).toJSON() ?? undefined;
}
