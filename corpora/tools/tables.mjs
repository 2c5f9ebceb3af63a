// Three shapes in which MAQAO's table gets saved as text.

/** @typedef {import('./timings.mjs').Figures} Figures */
/** @typedef {{name: string, threads: number, build: number}} Run */
/**
 * `figures` has an entry for each run. A loop has no module, category or options.
 * @typedef {{name: string, parent: boolean, figures: Figures[], module?: string,
 *   category?: string, options?: string}} Row
 */
/** @typedef {(rows: Row[], runs: Run[]) => string[]} Table */

/** @type {(value: number) => string} */
const short = (value) => String(Number(value.toFixed(2)));
/** @type {(cells: string[]) => string} */
const markdown = (cells) => `| ${cells.join(' | ')} |`;
/** @type {(row: Row) => string} */
const marked = (row) => (row.parent ? '►' : '○') + row.name;

/** @type {{title: string, compared: string, cell: (figures: Figures) => string}[]} */
const METRICS = [
  { title: 'Coverage RUN (%)', compared: 'Coverage (%)', cell: (f) => short(f.coverage) },
  {
    title: 'Max Time Over Threads RUN (s)',
    compared: 'Max Inc. Time over Threads(s)',
    cell: (f) => short(f.max),
  },
  {
    title: 'Time w.r.t. Wall Time RUN (s)',
    compared: 'Inclusive Time w.r.t. Wall Time(s)',
    cell: (f) => short(f.wall),
  },
  { title: 'Nb Threads RUN', compared: 'Nb Threads', cell: (f) => String(f.threads) },
  {
    title: 'Deviation (coverage) RUN',
    compared: 'Deviation (coverage)',
    cell: (f) => f.coverageDeviation.toFixed(2),
  },
  {
    title: 'Deviation (walltime) RUN',
    compared: 'Deviation (time)',
    cell: (f) => f.deviation.toFixed(2),
  },
];

/** @type {(runs: Run[]) => string[]} */
function titles(runs) {
  const perRun = [...METRICS.map((metric) => metric.title), 'Categories RUN'];
  const repeated = perRun.flatMap((title) => runs.map((run) => title.replace('RUN', run.name)));
  return ['Name', 'Module', ...repeated, 'Compilation Options'];
}

/** @type {(row: Row) => string[]} */
const metricCells = (row) => METRICS.flatMap((metric) => row.figures.map(metric.cell));

/** @type {(row: Row) => string[]} */
function cellsAfterName(row) {
  const categories = row.figures.map(() => (row.category ? `${row.category} (%): 100.00` : ''));
  return [row.module ?? '', ...metricCells(row), ...categories, row.options ?? ''];
}

/** @type {(row: Row, runs: Run[]) => string[]} */
function efficiencyCells(row, runs) {
  const [reference] = row.figures;
  return row.figures.flatMap(({ wall, coverage }, index) => {
    if (reference.wall === 0 || wall === 0) return ['', ''];
    const efficiency = reference.wall / wall / (runs[index].threads / runs[0].threads);
    return [short(efficiency), short(Math.max(0, (1 - efficiency) * coverage))];
  });
}

/** @type {Record<string, Table>} */
export const TABLES = {
  single: (rows, runs) => [
    'OV - exec - Functions and Loops',
    '',
    titles(runs).join('\t'),
    ...rows.map((row) => [marked(row) + (row.parent ? '+' : ''), ...cellsAfterName(row)].join('\t')),
  ],

  scalability: (rows, runs) => {
    const header = titles(runs).concat(
      runs.flatMap(({ name }) => [`(${name}) Efficiency`, `(${name}) Potential Speed-Up (%)`]),
    );
    const [first, ...others] = runs.map((run) =>
      markdown([`Run ${run.name}`, `OMP_NUM_THREADS: ${run.threads}`]),
    );
    return [
      first,
      '|---|---|',
      ...others,
      markdown(header),
      `|${'---|'.repeat(header.length)}`,
      ...rows.map((row) =>
        markdown([marked(row), ...cellsAfterName(row), ...efficiencyCells(row, runs)]),
      ),
    ];
  },

  comparison: (rows, runs) => [
    markdown(['Name', 'Module', ...METRICS.map((metric) => metric.compared)]),
    '|---|',
    markdown(METRICS.flatMap(() => runs.map((run) => run.name))),
    '|---|',
    ...rows.flatMap((row) =>
      row.module ? [markdown([row.name, row.module.replace(/^exec$/, 'binary'), ...metricCells(row)])] : [],
    ),
  ],
};
