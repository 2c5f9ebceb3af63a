// Hints' order and words, the same at the top of the page and in the source.
import { html } from './dom.js';
import { unbroken } from './format.js';
import { sectionLink } from './labels.js';
import { data } from './model.js';
/** @import { Fix, Hint } from './data.js' */

/**
 * By gain. Time lost to scaling is no gain, so it only orders those without one. Of the rest, a hint
 * with a fix comes first, and one that a finding speaks for last.
 * @param {Hint[]} hints
 */
export function mostPromisingFirst(hints) {
  const worth = (/** @type {Hint} */ { fix, finding }) =>
    Number(fix !== undefined) - Number(!!finding);
  return [...hints].sort(
    (a, b) => (b.gain ?? 0) - (a.gain ?? 0) || (b.lost ?? 0) - (a.lost ?? 0) || worth(b) - worth(a),
  );
}

/** @param {string} rule */
export function ruleTag(rule) {
  return html('span', { class: 'tag', title: `ovannotate --explain ${rule}` }, rule);
}

/**
 * One side of a fix, with the lines that the other side lacks marked.
 * @param {string} caption
 * @param {'del' | 'ins'} mark
 * @param {string} code
 * @param {string} other
 */
function fixSide(caption, mark, code, other) {
  const kept = new Set(other.split('\n'));
  const lines = code
    .split('\n')
    .map((line) => html(kept.has(line) ? 'span' : mark, {}, `${line}\n`));
  return html('figure', {}, html('figcaption', {}, caption), html('pre', {}, lines));
}

/**
 * @param {Fix} fix
 * @param {boolean} open
 */
function beforeAndAfter({ label, before, after }, open) {
  const sides = [fixSide('Before', 'del', before, after), fixSide('After', 'ins', after, before)];
  return html(
    'details',
    { class: 'fix', open: open && 'open' },
    html('summary', {}, `Fix: ${label}`),
    html('div', { class: 'sides' }, sides),
  );
}

/**
 * The words keep their case, as they may begin with an identifier.
 * @param {Hint} hint
 * @param {{ openFix: boolean }} options
 */
export function hintParagraphs({ evidence, advice, fix }, { openFix }) {
  return [
    html('p', {}, unbroken(evidence)),
    advice !== undefined && html('p', { class: 'advice' }, data.advice[advice]),
    fix !== undefined && beforeAndAfter(data.fixes[fix], openFix),
  ];
}

/**
 * A hint as it stands in the source.
 * @param {Hint} hint
 */
export function hintNote(hint) {
  return html(
    'div',
    { class: 'note hint-words', role: 'note' },
    html(
      'div',
      { class: 'hint-head' },
      html('strong', {}, hint.brief),
      ruleTag(hint.rule),
      hint.estimate && html('span', { class: hint.lost ? 'lost' : 'gain' }, hint.estimate),
    ),
    hintParagraphs(hint, { openFix: true }),
    hint.finding &&
      html('p', { class: 'see-also' }, sectionLink('start', `Whole run: ${hint.finding.brief}`)),
  );
}
