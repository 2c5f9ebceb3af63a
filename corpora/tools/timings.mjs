// Made-up times for each thread, and the figures that MAQAO would derive from them.

/** @typedef {import('./functions.mjs').Loop} Loop */
/**
 * A function's made-up cost. `seconds` is its time on one thread; its threads take from 1 - `skew`
 * to 1 + `skew` times their mean; more than `saturation` threads make it hardly faster.
 * @typedef {{name: string, unit?: string, seconds: number | number[], serial?: boolean,
 *   skew?: number, saturation?: number}} Cost
 */
/**
 * @typedef {{coverage: number, max: number, wall: number, threads: number,
 *   coverageDeviation: number, deviation: number}} Figures
 */

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(cost: Cost, build: number, threads: number) => number[]} */
export function threadSeconds(cost, build, threads) {
  const seconds = Array.isArray(cost.seconds) ? cost.seconds[build] : cost.seconds;
  const speedup = (threads ** -4 + (cost.saturation ?? Infinity) ** -4) ** -0.25;
  return Array.from({ length: threads }, (_, thread) => {
    if (cost.serial) return thread === 0 ? seconds : 0;
    const ramp = threads > 1 ? (2 * thread) / (threads - 1) - 1 : 0;
    const noise = 0.01 * Math.sin(thread * 2.4 + seconds);
    return (seconds / speedup) * (1 + (cost.skew ?? 0) * ramp + noise);
  });
}

/**
 * Each loop's own share of its function's time. Deeper and longer loops get more; of siblings,
 * which are mostly a main loop and its remainders, the longest gets nearly all.
 * @type {(loops: Loop[]) => Map<Loop, number>}
 */
export function loopShares(loops) {
  const weights = new Map();
  /** @type {(siblings: Loop[], trips: number) => void} */
  const weigh = (siblings, trips) => {
    const longest = siblings.toSorted((a, b) => b.size - a.size)[0];
    for (const loop of siblings) {
      const turns = trips * (loop === longest ? 20 : 1);
      weights.set(loop, turns * (loop.size - sum(loop.children.map((child) => child.size)) + 1));
      weigh(loop.children, turns);
    }
  };
  weigh(loops, 1);
  const total = sum([...weights.values()]) * 1.002;
  return new Map([...weights].map(([loop, weight]) => [loop, weight / total]));
}

/** @type {(values: number[]) => number} */
function sampleDeviation(values) {
  if (values.length < 2) return 0;
  const mean = sum(values) / values.length;
  return Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
}

/**
 * Every thread is profiled for the whole run, since an idle one spins in a barrier.
 * @type {(seconds: number[], runSeconds: number) => Figures}
 */
export function figures(seconds, runSeconds) {
  const sampled = seconds.filter((each) => each > 0);
  const wall = sum(seconds) / seconds.length;
  const deviation = sampleDeviation(sampled);
  return {
    coverage: (100 * wall) / runSeconds,
    max: Math.max(...seconds),
    wall,
    threads: sampled.length,
    coverageDeviation: (100 * deviation) / runSeconds,
    deviation,
  };
}
