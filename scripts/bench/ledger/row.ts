export interface Row {
  work: string;
  beside: string;
  goal: string;
  ratio?: number;
  figure?: string;
  holds: boolean;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes each measurement in turn, `rounds` times over, and gives the median of each. */
export async function interleaved(rounds: number, ...measurements: (() => Promise<number>)[]): Promise<number[]> {
  const taken = measurements.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of measurements.entries()) taken[at]!.push(await measure());
  }
  return taken.map((values) => values.sort((a, b) => a - b)[values.length >> 1]!);
}
