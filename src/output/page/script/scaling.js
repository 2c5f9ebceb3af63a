// Speed-up against threads, for the whole run and for each hotspot.
import { html, showSection, svg } from './dom.js';
import { counted, seconds, times } from './format.js';
import { shortPlace, siteLink, siteName } from './labels.js';
import { figuresIn, hotspots, largest, report } from './model.js';
/** @import { Run, Site } from './data.js' */
/** @typedef {{ run: Run, threads: number, time: number, speedUp: number, ideal: number }} Point */

const CURVES = 11;
const PLOT = { left: 34, right: 228, top: 10, bottom: 118, width: 240, height: 136 };
const LABEL_SPACING = 24;

/**
 * Measured from the run with the fewest threads. Empty unless they make a curve.
 * @param {(run: Run) => number | null | undefined} timeIn
 * @returns {Point[]}
 */
function scalingPoints(timeIn) {
  const measured = report.runs
    .map((run) => ({ run, threads: run.threads ?? 0, time: timeIn(run) ?? 0 }))
    .filter(({ threads, time }) => threads > 0 && time > 0)
    .sort((a, b) => a.threads - b.threads);
  const points = measured.map((point) => ({
    ...point,
    speedUp: measured[0].time / point.time,
    ideal: point.threads / measured[0].threads,
  }));
  return report.kind === 'scalability' && points.some(({ ideal }) => ideal > 1) ? points : [];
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
  const efficiency = Math.round((100 * last.speedUp) / last.ideal);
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
        return svg('circle', { cx: x(point.ideal), cy: y(point.speedUp), r: 3 }, title);
      }),
    ),
    html(
      'p',
      { class: 'muted' },
      html('b', {}, times(last.speedUp)),
      ` of an ideal ${Number(last.ideal.toFixed(1))}× (${efficiency}%)`,
    ),
  ];
}

/**
 * Null unless the report is of a scalability series.
 * @param {(run: Run) => number | null | undefined} timeIn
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
  return scalingFigure((run) => figuresIn(site, run)?.seconds, ...caption);
}

export function showScaling() {
  const wholeRun = scalingFigure((run) => run.seconds, 'Whole run', html('small', {}, 'all time'));
  if (!wholeRun) return;
  const each = hotspots.slice(0, CURVES).map((hotspot) => {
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
  );
}
