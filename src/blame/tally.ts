/** How one fork came out. It is inconclusive when it could not run to an outcome of the agent's own. */
export type Trial = "good" | "bad" | "inconclusive";

export type Tally = Record<Trial, number>;

interface Rate {
  /** The share of conclusive forks that came out good. */
  rate: number;
  /** Its 95% Wilson interval. */
  low: number;
  high: number;
}

const Z = 1.96;

export function rateOf({ good, bad }: Tally): Rate {
  const n = good + bad;
  if (n === 0) return { rate: 0, low: 0, high: 1 };
  const centre = (good + Z * Z / 2) / (n + Z * Z);
  const reach = Z * Math.sqrt(good * bad / n + Z * Z / 4) / (n + Z * Z);
  return { rate: good / n, low: good === 0 ? 0 : centre - reach, high: bad === 0 ? 1 : centre + reach };
}

/** Whether a change flips the outcome most of the time, and more often than changing nothing does. */
export function explains(changed: Tally, control: Tally): boolean {
  const { rate, low } = rateOf(changed);
  return rate >= 2 / 3 && changed.good >= changed.inconclusive && control.good + control.bad > 0 &&
    low > rateOf(control).rate;
}
