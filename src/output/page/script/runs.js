// Several runs side by side.
import { html, showSection } from './dom.js';
import { seconds, times } from './format.js';
import { meter, siteCell, siteName } from './labels.js';
import { figuresIn, hotspots, largest, report } from './model.js';
import { runFacts } from './overview.js';
import { SortableTable } from './table.js';
/** @import { Run, Site } from './data.js' */
/** @import { Column } from './table.js' */

/** @param {Site} site */
function timesOf(site) {
  return report.runs.flatMap((run) => figuresIn(site, run)?.seconds ?? []);
}

/**
 * The slowest run's time over the fastest's.
 * @param {Site} site
 */
function spreadOf(site) {
  const all = timesOf(site);
  const least = Math.min(...all);
  return all.length > 1 && least > 0 ? largest(all) / least : null;
}

/**
 * @param {Site} site
 * @param {Run} run
 */
function runTime(site, run) {
  const figures = figuresIn(site, run);
  return figures
    ? html('span', { class: 'figure' }, seconds(figures.seconds, figures.estimated))
    : html('span', { class: 'figure muted', title: 'No row of this run is placed here' }, 'no row');
}

/**
 * @param {Site} site
 * @param {Run} run
 */
function runMeter(site, run) {
  return meter(figuresIn(site, run)?.seconds, largest(timesOf(site)));
}

/**
 * Null with one run.
 * @param {Site} site
 */
export function runsFigure(site) {
  if (report.runs.length < 2) return null;
  const rows = report.runs.flatMap((run) => [
    html('span', { class: 'run-name', title: run.name }, run.name),
    runMeter(site, run),
    runTime(site, run),
  ]);
  return html(
    'figure',
    {},
    html('figcaption', {}, 'Slowest thread in each run'),
    html('div', { class: 'bar-rows' }, rows),
  );
}

/**
 * @param {Run} run
 * @returns {Column<Site>}
 */
function runColumn(run) {
  return {
    label: run.name,
    kind: 'figure',
    note: runFacts(run),
    key: (site) => figuresIn(site, run)?.seconds,
    cell: (site) => [runTime(site, run), figuresIn(site, run) && runMeter(site, run)],
  };
}

export function showRuns() {
  if (report.runs.length < 2 || !hotspots.length) return;
  /** @type {Column<Site>[]} */
  const columns = [
    { label: '#', kind: 'rank', key: (site) => site.rank, cell: (site) => `${site.rank}` },
    { label: 'Hotspot', kind: 'name', key: siteName, cell: (site) => siteCell(site) },
    ...report.runs.map(runColumn),
    {
      label: 'Spread',
      kind: 'figure',
      note: "The slowest run's time over the fastest's",
      key: spreadOf,
      cell: (site) => times(spreadOf(site)),
    },
  ];
  const table = new SortableTable('Runs side by side', columns, (site) => ({
    'data-heat': site.heat,
  }));
  table.element.style.setProperty('--runs', `${report.runs.length}`);
  table.show(hotspots);
  const estimated = hotspots.some((site) => site.estimated);
  const caption = [
    "The slowest thread's seconds. Bars compare the runs of one hotspot.",
    estimated && ' ≈ marks an estimate from coverage and threads, as the report has no maximum.',
  ];
  showSection(
    'runs',
    html('p', { class: 'caption' }, caption),
    html('div', { class: 'panel scroller' }, table.element),
  );
}
