// Random choices that are the same on every machine, from a linear congruential generator.

/**
 * @typedef {{below: (count: number) => number, chance: (probability: number) => boolean,
 *   pick: <T>(items: T[]) => T}} Random
 */

/** @type {(seed: number) => Random} */
export function seeded(seed) {
  let state = Math.imul(seed, 2654435761);
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return {
    below: (count) => Math.floor(next() * count),
    chance: (probability) => next() < probability,
    pick: (items) => items[Math.floor(next() * items.length)],
  };
}
