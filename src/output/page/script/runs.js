// Several runs side by side.
import { html, showSection } from './dom.js';
import { seconds, times } from './format.js';
import { hotspotColumns, meter, wrapping } from './labels.js';
import { runFacts } from './masthead.js';
import { data, figuresIn, largest, result, runOf } from './model.js';
import { scalingRuns } from './scaling.js';
import { SortableTable } from './table.js';
/** @import { Run, Site } from './data.js' */
/** @import { Column } from './table.js' */

/** @param {Site} site */
function timesOf(site) {
  return data.runs.flatMap((run) => figuresIn(site, run)?.exact ?? []);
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
  return meter(figuresIn(site, run)?.exact, largest(timesOf(site)));
}

/**
 * Null with one run.
 * @param {Site} site
 */
export function runsFigure(site) {
  if (data.runs.length < 2) return null;
  const rows = data.runs.flatMap((run) => [
    html(
      'span',
      { class: 'run-name', 'aria-current': run === runOf(site) && 'true' },
      wrapping(run.name),
    ),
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
    current: !result.mixed && run === runOf(result),
    key: (site) => figuresIn(site, run)?.seconds,
    cell: (site) => [runTime(site, run), figuresIn(site, run) && runMeter(site, run)],
  };
}

export function showRuns() {
  const { hotspots } = result;
  // The table of the scaling has the times too.
  if (data.runs.length < 2 || !hotspots.length || scalingRuns().length) {
    showSection('runs');
    return;
  }
  /** @type {Column<Site>[]} */
  const columns = [
    ...hotspotColumns(),
    ...data.runs.map(runColumn),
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
  table.element.style.setProperty('--runs', `${data.runs.length}`);
  table.show(hotspots);
  const estimated = hotspots.some((site) => site.estimated);
  const caption = [
    "The slowest thread's seconds. Bars compare the runs of one hotspot.",
    estimated && ' ≈ marks an estimate from coverage and threads, as the report has no maximum.',
  ];
  showSection(
    'runs',
    html('p', { class: 'caption' }, caption),
    html('div', { class: 'panel scroller by-run' }, table.element),
  );
}
