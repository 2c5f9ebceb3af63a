// The rows that have no place in the source, each with its reason.
import { html, showSection } from './dom.js';
import { counted, dotted, percent, seconds } from './format.js';
import { largest, mainRun, report, unplaced, view } from './model.js';
import { SortableTable } from './table.js';
/** @import { Unplaced } from './data.js' */
/** @import { Column } from './table.js' */

const CANDIDATES_OPEN = 3;

/** @param {Unplaced} entry */
function isApplication({ reason }) {
  return reason !== 'runtime' && reason !== 'library';
}

/**
 * The main run's figures, but in a comparison those of the run where the row is slowest.
 * @param {Unplaced} entry
 */
function rowFigures(entry) {
  const main = report.runs.indexOf(mainRun);
  const slowest = entry.seconds.indexOf(largest(entry.seconds));
  const anyRun = report.kind === 'comparison' || entry.seconds[main] === null;
  const index = anyRun && slowest >= 0 ? slowest : main;
  const run = report.runs[index].name;
  const { coverage, max_seconds: maximum } = entry.row.runs[run] ?? {};
  return { run, time: entry.seconds[index], coverage, estimated: maximum === undefined };
}

/** @param {string[]} places */
function candidateList(places) {
  const list = html(
    'ul',
    {},
    places.map((place) => html('li', {}, html('code', {}, place))),
  );
  const open = places.length <= CANDIDATES_OPEN && 'open';
  return html('details', { open }, html('summary', {}, counted(places.length, 'candidate')), list);
}

/** @param {Unplaced} entry */
function reasonCell(entry) {
  return [
    html('span', { class: isApplication(entry) ? 'tag caution' : 'tag' }, entry.reason),
    ` ${entry.detail ?? ''}`,
    entry.candidates.length > 0 && candidateList(entry.candidates),
  ];
}

/** @type {Column<Unplaced>[]} */
const UNPLACED_COLUMNS = [
  {
    label: 'Row',
    kind: 'name',
    key: ({ row }) => row.name,
    cell: (entry) => [
      html('code', { class: 'name', title: entry.row.name }, entry.row.name),
      html(
        'span',
        { class: 'place' },
        dotted(entry.row.module, report.runs.length > 1 && `in ${rowFigures(entry).run}`),
      ),
    ],
  },
  {
    label: 'Time',
    kind: 'figure',
    key: (entry) => rowFigures(entry).time,
    cell: (entry) => seconds(rowFigures(entry).time, rowFigures(entry).estimated),
  },
  {
    label: 'CPU',
    kind: 'figure',
    key: (entry) => rowFigures(entry).coverage,
    cell: (entry) => percent(rowFigures(entry).coverage),
  },
  { label: 'Reason', kind: 'text', key: ({ reason }) => reason, cell: reasonCell },
];

/**
 * @param {string} title
 * @param {Unplaced[]} entries
 */
function unplacedTable(title, entries) {
  if (!entries.length) return [];
  const table = new SortableTable(title, UNPLACED_COLUMNS);
  table.show(entries);
  table.sortBy(1);
  return [html('h3', {}, title), html('div', { class: 'panel scroller' }, table.element)];
}

export function showUnplaced() {
  if (!view.unplaced_count) return;
  const hidden = view.unplaced_count - unplaced.length;
  const caption = [
    'Left out: ',
    counted(hidden, 'row'),
    ', which ',
    html('code', {}, '--all'),
    ' lists.',
  ];
  showSection(
    'unplaced',
    hidden > 0 && html('p', { class: 'caption' }, caption),
    ...unplacedTable('Your code', unplaced.filter(isApplication)),
    ...unplacedTable(
      'Runtimes and libraries',
      unplaced.filter((entry) => !isApplication(entry)),
    ),
  );
}
