// Figures as people read them. Seconds and percents come rounded, and only get their zeros back.

/** @typedef {number | null | undefined} Figure */

export const MISSING = '–';

/**
 * @param {Figure} value
 * @param {boolean} [estimated]
 */
export function seconds(value, estimated) {
  if (typeof value !== 'number') return MISSING;
  return `${estimated ? '≈' : ''}${value.toFixed(value < 99.995 ? 2 : 1)}\u00a0s`;
}

/** @param {Figure} value */
export function percent(value) {
  if (typeof value !== 'number') return MISSING;
  return `${value.toFixed(value > 0 && value < 0.995 ? 2 : 1)}%`;
}

/** @param {number} rate */
export function gigaflops(rate) {
  return rate.toFixed(rate < 10 ? 2 : 1);
}

/** @param {Figure} ratio */
export function times(ratio) {
  if (typeof ratio !== 'number') return MISSING;
  return `${ratio.toFixed(ratio < 1.995 ? 2 : 1)}×`;
}

/**
 * @param {number} number
 * @param {string} noun
 * @param {string} [plural]
 */
export function counted(number, noun, plural = `${noun}s`) {
  return `${Math.round(number).toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

/**
 * A sentence in which no line ends between a figure and its "s".
 * @param {string} words
 */
export function unbroken(words) {
  return words.replace(/(?<=\d) s\b/g, '\u00a0s');
}

/** @param {string} path */
export function baseName(path) {
  return path.split('/').filter(Boolean).pop() ?? path;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {(string | false | null | undefined | 0)[]} parts */
export function dotted(...parts) {
  return parts.filter(Boolean).join(' · ');
}
