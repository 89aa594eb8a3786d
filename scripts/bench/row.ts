/** One line of the benchmark's table. */
export interface Row {
  work: string;
  beside: string;
  goal: string;
  figure: string;
  holds: boolean;
}

const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

export function atMost(goal: number, work: string, beside: string, ratio: number): Row {
  return { work, beside, goal: `at most ${goal}×`, figure: times(ratio), holds: ratio <= goal };
}

export function atLeast(goal: number, work: string, beside: string, ratio: number, how = ""): Row {
  return { work, beside, goal: `at least ${goal}× ${how}`.trim(), figure: times(ratio), holds: ratio >= goal };
}

export const ms = (milliseconds: number): string => `${Math.round(milliseconds).toLocaleString("en")} ms`;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes each measurement in turn, `rounds` times over, and gives the median of each. */
export async function interleaved<const Measurements extends (() => Promise<number>)[]>(
  rounds: number,
  ...measurements: Measurements
): Promise<{ [At in keyof Measurements]: number }> {
  const taken = measurements.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of measurements.entries()) taken[at]!.push(await measure());
  }
  return taken.map(median) as { [At in keyof Measurements]: number };
}
