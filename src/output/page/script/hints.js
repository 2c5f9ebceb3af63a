// Hints' order and words, the same at the top of the page and in the source.
import { html } from './dom.js';
/** @import { Hint } from './data.js' */

/** @param {Hint[]} hints */
export function largestGainFirst(hints) {
  return [...hints].sort((a, b) => (b.gain_seconds ?? 0) - (a.gain_seconds ?? 0));
}

/** @param {string} rule */
export function ruleTag(rule) {
  return html('span', { class: 'tag', title: `ovannotate --explain ${rule}` }, rule);
}

/** @param {NonNullable<Hint['change']>} change */
function beforeAndAfter(change) {
  const side = (/** @type {string} */ caption, /** @type {string} */ code) =>
    html('figure', {}, html('figcaption', {}, caption), html('pre', {}, code));
  return html(
    'details',
    { class: 'fix', open: 'open' },
    html('summary', {}, `Fix: ${change.label}`),
    html('div', { class: 'sides' }, side('Before', change.before), side('After', change.after)),
  );
}

/**
 * The words keep their case, as they may begin with an identifier.
 * @param {Hint} hint
 */
export function hintParagraphs(hint) {
  return [
    html('p', {}, hint.evidence),
    hint.advice && html('p', { class: 'advice' }, hint.advice),
    hint.change && beforeAndAfter(hint.change),
  ];
}
