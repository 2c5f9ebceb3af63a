// One line of source, in colour.
import { html } from './dom.js';

const TAB_STOP = 8;
const MOST_HANGING_TABS = 4;

/**
 * source.c writes these letters.
 * @type {Record<string, string | undefined>}
 */
const STYLES = { k: 'keyword', l: 'literal', c: 'comment', d: 'directive' };

/**
 * Control characters, and those that would reorder the line, as something that can be seen.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });
}

/**
 * The text, with the word at each of the offsets marked.
 * @param {string} text
 * @param {number[]} offsets ascending; those outside the text are for other pieces
 */
function marked(text, offsets) {
  const parts = [];
  let done = 0;
  for (const offset of offsets) {
    const word = offset >= done && text.slice(offset).match(/^(\w+|\S)/u)?.[0];
    if (!word) continue;
    parts.push(text.slice(done, offset), html('mark', {}, word));
    done = offset + word.length;
  }
  return [...parts, text.slice(done)];
}

/**
 * How far the rest of a wrapped line is indented: past the line's own indent, and to a tab stop so
 * that tabs stay aligned.
 * @param {string} text
 */
function hangingIndent(text) {
  const indent = text.slice(0, text.search(/\S|$/)).replaceAll('\t', ' '.repeat(TAB_STOP));
  return TAB_STOP * Math.min(Math.ceil((indent.length + 2) / TAB_STOP), MOST_HANGING_TABS);
}

/**
 * @param {string[]} pieces
 * @param {number[]} columns of the expressions that hints are about
 */
export function codeCell(pieces, columns) {
  let offsets = columns.map((column) => column - 1).sort((a, b) => a - b);
  const spans = pieces.map((piece) => {
    const text = visible(piece.slice(1));
    const span = html('span', { class: STYLES[piece[0]] }, marked(text, offsets));
    offsets = offsets.map((offset) => offset - text.length);
    return span;
  });
  const cell = html('td', { class: 'code' }, spans);
  cell.style.setProperty('--hang', `${hangingIndent(cell.textContent)}ch`);
  return cell;
}
