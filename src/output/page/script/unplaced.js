// The rows that have no place in the source, each with its reason.
import { html, showSection } from './dom.js';
import { percent, seconds } from './format.js';
import { candidateList, leftOut } from './labels.js';
import { hotspots, largest, mainRun, report, unplaced, view } from './model.js';
import { SortableTable } from './table.js';
/** @import { Unplaced } from './data.js' */
/** @import { Column } from './table.js' */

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

/** @param {Unplaced} entry */
function reasonTag(entry) {
  return html('span', { class: isApplication(entry) ? 'tag caution' : 'tag' }, entry.reason);
}

/**
 * One of the application's rows for each reason whose words many rows would repeat.
 * @param {Unplaced[]} entries
 */
function repeatedReasons(entries) {
  const reasons = new Set(entries.filter(isApplication).map(({ reason }) => reason));
  return [...reasons].flatMap((reason) => {
    const [first, ...others] = entries.filter((entry) => entry.reason === reason);
    return others.length && others.every(({ detail }) => detail === first.detail) ? [first] : [];
  });
}

/**
 * @param {string} label
 * @param {(entry: Unplaced) => string | undefined} words
 * @returns {Column<Unplaced>}
 */
function wordColumn(label, words) {
  return { label, kind: 'word', key: words, cell: words };
}

/**
 * @param {Unplaced[]} explained rows whose reason is given above the table
 * @returns {Column<Unplaced>[]}
 */
function unplacedColumns(explained) {
  return [
    {
      label: 'Row',
      kind: 'name',
      key: ({ row }) => row.name,
      cell: ({ row }) => html('code', { class: 'name', title: row.name }, row.name),
    },
    {
      label: 'Time',
      kind: 'figure',
      note: "The slowest thread's seconds",
      key: (entry) => rowFigures(entry).time,
      cell: (entry) => seconds(rowFigures(entry).time, rowFigures(entry).estimated),
    },
    {
      label: 'CPU',
      kind: 'figure',
      key: (entry) => rowFigures(entry).coverage,
      cell: (entry) => percent(rowFigures(entry).coverage),
    },
    ...(report.runs.length > 1 ? [wordColumn('Run', (entry) => rowFigures(entry).run)] : []),
    wordColumn('Module', ({ row }) => row.module),
    {
      label: 'Reason',
      kind: 'text',
      key: ({ reason }) => reason,
      cell: (entry) => [
        reasonTag(entry),
        !explained.some(({ reason }) => reason === entry.reason) && ` ${entry.detail ?? ''}`,
        candidateList(entry.candidates),
      ],
    },
  ];
}

/**
 * @param {string} title
 * @param {Unplaced[]} entries
 */
function unplacedTable(title, entries) {
  if (!entries.length) return [];
  const explained = repeatedReasons(entries);
  const table = new SortableTable(title, unplacedColumns(explained));
  table.show(entries);
  table.sortBy(1);
  return [
    html('h3', {}, title),
    ...explained.map((entry) =>
      html('p', { class: 'reason' }, reasonTag(entry), ' ', entry.detail),
    ),
    html('div', { class: 'panel scroller' }, table.element),
  ];
}

/** Points to a row that outlasts every hotspot, unless it is only waiting in a runtime. */
export function longerRowNotice() {
  const rows = unplaced.filter(({ reason }) => reason !== 'runtime');
  const most = largest(rows.map((entry) => rowFigures(entry).time));
  const longest = rows.find((entry) => rowFigures(entry).time === most);
  if (!longest || !hotspots.length || most <= largest(hotspots.map((site) => site.seconds)))
    return null;
  const { name, module } = longest.row;
  return html(
    'p',
    { class: 'notice' },
    html('a', { href: '#unplaced' }, 'An unplaced row'),
    ' takes longer than any hotspot shown: ',
    html('code', {}, name),
    module && ` in ${module}`,
    `, ${seconds(most, rowFigures(longest).estimated)} on its slowest thread.`,
  );
}

export function showUnplaced() {
  if (!view.unplaced_count) return;
  const others = unplaced.filter((entry) => !isApplication(entry));
  showSection(
    'unplaced',
    ...unplacedTable('Your code', unplaced.filter(isApplication)),
    ...unplacedTable('Runtimes and libraries', others),
    leftOut(view.unplaced_count - unplaced.length, 'row'),
  );
}
