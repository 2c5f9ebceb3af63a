// The application's rows that have no place in the source, each with its reason.
import { html, showSection } from './dom.js';
import { percent, seconds } from './format.js';
import { candidateList, cautionTag, wrapping } from './labels.js';
import { result, runOf } from './model.js';
import { SortableTable } from './table.js';
/** @import { Unplaced } from './data.js' */
/** @import { Column } from './table.js' */

/** @param {Unplaced} entry */
export function isApplication({ reason }) {
  return reason !== 'runtime' && reason !== 'library';
}

/**
 * @param {string} label
 * @param {(entry: Unplaced) => string} words
 * @returns {Column<Unplaced>}
 */
export function wordColumn(label, words) {
  return { label, kind: 'word', key: words, cell: words };
}

/**
 * Those that every table of rows starts with.
 * @returns {Column<Unplaced>[]}
 */
export function rowColumns() {
  return [
    {
      label: 'Row',
      kind: 'name',
      key: ({ title, name }) => title ?? name,
      cell: ({ title, name, module }) => [
        html('code', { class: 'name', title: name }, wrapping(title ?? name)),
        html('span', { class: 'place' }, module),
      ],
    },
    {
      label: 'Time',
      kind: 'figure',
      note: "The slowest thread's seconds",
      key: (entry) => entry.seconds,
      cell: (entry) => seconds(entry.seconds, entry.estimated),
    },
    {
      label: 'CPU',
      kind: 'figure',
      key: (entry) => entry.percent,
      cell: (entry) => percent(entry.percent),
    },
    ...(result.mixed ? [wordColumn('Run', (entry) => runOf(entry).name)] : []),
  ];
}

/**
 * The longest first. Null without entries.
 * @param {string} label
 * @param {Column<Unplaced>[]} columns
 * @param {Unplaced[]} entries
 */
export function rowTable(label, columns, entries) {
  if (!entries.length) return null;
  const table = new SortableTable(label, columns);
  table.order = { label: 'Time', descending: true };
  table.show(entries);
  return html('div', { class: 'panel scroller rows' }, table.element);
}

/**
 * One row for each reason whose words many rows would repeat.
 * @param {Unplaced[]} entries
 */
function repeatedReasons(entries) {
  return [...new Set(entries.map(({ reason }) => reason))].flatMap((reason) => {
    const [first, ...others] = entries.filter((entry) => entry.reason === reason);
    return others.length && others.every(({ detail }) => detail === first.detail) ? [first] : [];
  });
}

export function showUnplaced() {
  const entries = result.unplaced.filter(isApplication);
  const explained = repeatedReasons(entries);
  /** @type {Column<Unplaced>} */
  const reasons = {
    label: 'Reason',
    kind: 'text',
    key: ({ reason }) => reason,
    cell: (entry) => [
      cautionTag(entry.reason),
      !explained.some(({ reason }) => reason === entry.reason) && ` ${entry.detail ?? ''}`,
      candidateList(entry.candidates),
    ],
  };
  showSection(
    'unplaced',
    ...explained.map((entry) =>
      html('p', { class: 'reason' }, cautionTag(entry.reason), ' ', entry.detail),
    ),
    rowTable('Unplaced rows', [...rowColumns(), reasons], entries),
  );
}
