// Speed-up against threads: curves, and a table of where each hotspot stops scaling.
import { html, showSection, svg } from './dom.js';
import { MISSING, counted, seconds, times } from './format.js';
import { hotspotColumns, shortPlace, siteLink, siteName } from './labels.js';
import { data, figuresIn, largest, result, runOf } from './model.js';
import { SortableTable } from './table.js';
/** @import { Run, Site } from './data.js' */
/** @import { Column } from './table.js' */
/** @typedef {(run: Run) => { seconds?: number, exact?: number } | null | undefined} TimeIn */
/** @typedef {{ run: Run, threads: number, time?: number, speedUp: number, ideal: number }} Point */

const CURVES = 5;
// The part of the ideal gain over the previous run that a step must reach to count as such.
const STEP = { fair: 0.25, good: 0.6 };
const PLOT = { left: 34, right: 228, top: 10, bottom: 118, width: 240, height: 136 };
const LABEL_SPACING = 24;

/**
 * Measured from the run with the fewest threads. Empty unless they make a curve.
 * @param {TimeIn} timeIn
 * @returns {Point[]}
 */
function scalingPoints(timeIn) {
  const measured = data.runs
    .map((run) => ({ run, threads: run.threads ?? 0, exact: timeIn(run)?.exact ?? 0 }))
    .filter(({ threads, exact }) => threads > 0 && exact > 0)
    .sort((a, b) => a.threads - b.threads);
  const points = measured.map(({ run, threads, exact }) => ({
    run,
    threads,
    time: timeIn(run)?.seconds,
    speedUp: measured[0].exact / exact,
    ideal: threads / measured[0].threads,
  }));
  return data.scalability && points.some(({ ideal }) => ideal > 1) ? points : [];
}

/** By their number of threads. None unless the report is of a scalability series. */
export function scalingRuns() {
  return scalingPoints((run) => run).map(({ run }) => run);
}

/**
 * Places values so that equal ratios are equal steps.
 * @param {number} low
 * @param {number} high
 * @param {number} start
 * @param {number} end
 * @returns {(value: number) => number}
 */
function logScale(low, high, start, end) {
  return (value) => start + ((end - start) * Math.log(value / low)) / Math.log(high / low);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {(value: number) => number} y
 */
function speedUpGrid(low, high, y) {
  const step = Math.ceil(Math.log2(high / low) / 4);
  const lines = [];
  for (let power = Math.ceil(Math.log2(low) / step) * step; 2 ** power <= high; power += step) {
    const label = power < 0 ? `1/${2 ** -power}` : `${2 ** power}×`;
    lines.push(
      svg('path', { class: 'grid', d: `M${PLOT.left} ${y(2 ** power)}H${PLOT.right}` }),
      svg('text', { x: PLOT.left - 6, y: y(2 ** power) + 3, 'text-anchor': 'end' }, label),
    );
  }
  return lines;
}

/**
 * From the right, leaving out those that would collide.
 * @param {Point[]} points
 * @param {(value: number) => number} x
 */
function threadLabels(points, x) {
  const labels = [];
  let taken = Infinity;
  for (const { threads, ideal } of [...points].reverse()) {
    if (taken - x(ideal) < LABEL_SPACING) continue;
    taken = x(ideal);
    labels.push(
      svg('text', { x: taken, y: PLOT.height - 3, 'text-anchor': 'middle' }, `${threads}`),
    );
  }
  return labels;
}

/** @param {Point} point */
function pointText({ threads, time, speedUp }) {
  return `${counted(threads, 'thread')}: ${seconds(time)}, ${times(speedUp)}`;
}

/** @param {Point[]} points */
function curve(points) {
  const last = points[points.length - 1];
  const speedUps = points.map(({ speedUp }) => speedUp);
  const [low, high] = [Math.min(...speedUps), largest([last.ideal, ...speedUps])];
  const x = logScale(1, last.ideal, PLOT.left, PLOT.right);
  const y = logScale(low, high, PLOT.bottom, PLOT.top);
  const path = points.map(({ ideal, speedUp }) => `${x(ideal)} ${y(speedUp)}`).join('L');
  const frame = { class: 'curve', viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: 'img' };
  const told = points.find(({ run, ideal }) => run === runOf(result) && ideal > 1) ?? last;
  const efficiency = Math.round((100 * told.speedUp) / told.ideal);
  return [
    svg(
      'svg',
      { ...frame, 'aria-label': points.map(pointText).join('; ') },
      speedUpGrid(low, high, y),
      threadLabels(points, x),
      svg('path', { class: 'reference', d: `M${x(1)} ${y(1)}L${x(last.ideal)} ${y(last.ideal)}` }),
      svg('path', { class: 'measured', d: `M${path}` }),
      points.map((point) => {
        const title = svg('title', {}, pointText(point));
        return svg(
          'circle',
          { cx: x(point.ideal), cy: y(point.speedUp), r: point.run === runOf(result) ? 4.5 : 2.5 },
          title,
        );
      }),
    ),
    html(
      'p',
      { class: 'muted' },
      html('b', {}, times(told.speedUp)),
      ` on ${counted(told.threads, 'thread')}, ${efficiency}% of ideal`,
    ),
  ];
}

/**
 * Null unless the report is of a scalability series.
 * @param {TimeIn} timeIn
 * @param {(Node | string)[]} caption
 */
function scalingFigure(timeIn, ...caption) {
  const points = scalingPoints(timeIn);
  if (!points.length) return null;
  return html('figure', { class: 'scaling' }, html('figcaption', {}, caption), curve(points));
}

/**
 * @param {Site} site
 * @param {(Node | string)[]} caption
 */
export function siteScaling(site, ...caption) {
  return scalingFigure((run) => figuresIn(site, run), ...caption);
}

/**
 * How much of the ideal gain over the run before a point has: 'good', 'fair' or 'flat'.
 * @param {Point} before
 * @param {Point} point
 */
function stepGrade(before, point) {
  const part = (point.speedUp / before.speedUp - 1) / (point.ideal / before.ideal - 1);
  if (point.ideal === before.ideal || part >= STEP.good) return 'good';
  return part >= STEP.fair ? 'fair' : 'flat';
}

/**
 * @param {Run} run
 * @returns {Column<Site>}
 */
function stepColumn(run) {
  /** @param {Site} site */
  const cell = (site) => {
    const figures = figuresIn(site, run);
    const points = scalingPoints((each) => figuresIn(site, each));
    const at = points.findIndex((point) => point.run === run);
    return html(
      'span',
      { class: 'step', 'data-step': at > 0 && stepGrade(points[at - 1], points[at]) },
      seconds(figures?.seconds, figures?.estimated),
      at > 0 && html('small', {}, times(points[at].speedUp)),
    );
  };
  return {
    label: run.name,
    detail: counted(run.threads ?? 0, 'thread'),
    current: run === runOf(result),
    kind: 'figure',
    key: (site) => figuresIn(site, run)?.exact,
    cell,
  };
}

/** @param {Site} site */
function scalingHint(site) {
  return site.hints.find(({ rule }) => rule === 'scaling');
}

function scalingTable() {
  /** @type {Column<Site>[]} */
  const verdicts = [
    {
      label: `Up to ${runOf(result).name}`,
      kind: 'word',
      note: 'What the scaling rule found',
      key: (site) => scalingHint(site)?.brief,
      cell: (site) => scalingHint(site)?.brief ?? MISSING,
    },
    {
      label: 'Lost',
      kind: 'figure',
      note: 'The time beyond perfect scaling, which is no gain',
      key: (site) => scalingHint(site)?.lost,
      cell: (site) => seconds(scalingHint(site)?.lost),
    },
  ];
  const table = new SortableTable('Scaling of each hotspot', [
    ...hotspotColumns(),
    ...scalingRuns().map(stepColumn),
    ...(result.hotspots.some(scalingHint) ? verdicts : []),
  ]);
  table.show(result.hotspots);
  const key = (/** @type {string} */ grade, /** @type {number} */ part) =>
    html('span', { class: 'step', 'data-step': grade }, `under ${100 * part}%`);
  return [
    html(
      'p',
      { class: 'caption' },
      "The slowest thread's time and its speed-up. A marked run has ",
      [key('fair', STEP.good), ' or ', key('flat', STEP.fair)],
      ' of the gain that its added threads could give over the run before.',
    ),
    html('div', { class: 'panel scroller steps' }, table.element),
  ];
}

export function showScaling() {
  const wholeRun = scalingFigure((run) => run, 'Whole run', html('small', {}, 'all time'));
  if (!wholeRun) return;
  const each = result.hotspots.slice(0, CURVES).map((hotspot) => {
    const link = siteLink(hotspot, {}, `#${hotspot.rank} ${siteName(hotspot)}`);
    return siteScaling(hotspot, link, html('small', {}, shortPlace(hotspot)));
  });
  const caption =
    'Speed-up of the slowest thread against the number of threads, on logarithmic axes. ' +
    'The dashed line is ideal for a problem of fixed size.';
  showSection(
    'scaling',
    html('p', { class: 'caption' }, caption),
    html('div', { class: 'panel curves' }, wholeRun, each),
    ...(result.hotspots.length ? scalingTable() : []),
  );
}
