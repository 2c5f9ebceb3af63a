// A bar for each run that accounts for all of its CPU time.
import { html, showSection, sized } from './dom.js';
import { percent, seconds } from './format.js';
import { siteLink, siteName } from './labels.js';
import { figuresIn, hotspots, mainRun, report } from './model.js';
import { runFacts } from './overview.js';
import { longerRowNotice } from './unplaced.js';
/** @import { Run } from './data.js' */

// In percent. A thinner hotspot could not be seen or hit, and a smaller rest is the rows' rounding.
const THINNEST = 0.5;

/** @param {Run} run */
function partsOf({ accounting: { placed, openmp, mpi, libraries, unplaced } }) {
  const rest = 100 - placed - openmp - mpi - libraries - unplaced;
  return [
    { part: 'placed', label: 'Your source', share: placed },
    { part: 'openmp', label: 'OpenMP runtime', share: openmp },
    { part: 'mpi', label: 'MPI', share: mpi },
    { part: 'libraries', label: 'Libraries', share: libraries },
    { part: 'unplaced', label: 'Not placed', share: unplaced },
    { part: 'rest', label: 'Not in the report', share: rest < THINNEST ? 0 : rest },
  ];
}

/** @param {Run} run */
function hotspotSegments(run) {
  const wide = hotspots
    .map((hotspot) => ({ hotspot, share: figuresIn(hotspot, run)?.percent ?? 0 }))
    .filter(({ share }) => share >= THINNEST);
  const segments = wide.map(({ hotspot, share }) => {
    const name = `#${hotspot.rank} ${siteName(hotspot)}`;
    // The ranked table has the same links for the keyboard.
    const attributes = { 'data-heat': hotspot.heat, title: `${name}: ${percent(share)}` };
    const label = segmentLabel(`#${hotspot.rank}`, siteName(hotspot));
    return sized(siteLink(hotspot, { ...attributes, tabindex: -1 }, label), share / 100);
  });
  const others = wide.reduce((left, { share }) => left - share, run.accounting.placed);
  return [...segments, plainSegment({ part: 'others', label: 'Smaller hotspots', share: others })];
}

/**
 * The style sheet hides what a segment is too narrow for.
 * @param {string} short
 * @param {string} long
 */
function segmentLabel(short, long) {
  return [html('b', {}, short), html('span', {}, long)];
}

/** @param {{ part: string, label: string, share: number }} part */
function plainSegment({ part, label, share }) {
  const attributes = { 'data-part': part, title: `${label}: ${percent(share)}` };
  return (
    share >= 0.005 &&
    sized(html('span', attributes, segmentLabel(percent(share), label)), share / 100)
  );
}

/** @param {Run} run */
function timeBar(run) {
  const parts = partsOf(run).filter(({ share }) => share > 0);
  const spoken = parts.map(({ label, share }) => `${label} ${percent(share)}`).join(', ');
  return html(
    'div',
    { class: 'time-bar', role: 'img', 'aria-label': spoken },
    hotspotSegments(run),
    parts.filter(({ part }) => part !== 'placed').map(plainSegment),
  );
}

/** @param {Run} run */
function namedTimeBar(run) {
  return [
    html('span', { class: 'run-name', title: run.settings ?? runFacts(run) }, run.name),
    html('span', { class: 'muted figure' }, seconds(run.seconds)),
    timeBar(run),
  ];
}

function timeLegend() {
  const visible = report.runs.flatMap(partsOf).filter(({ share }) => share >= THINNEST);
  const entries = partsOf(mainRun)
    .filter(({ part, share }) => share > 0 || visible.some((other) => other.part === part))
    .map(({ part, label, share }) =>
      html('li', {}, html('i', { 'data-part': part }), `${label} `, html('b', {}, percent(share))),
    );
  const lead = report.runs.length > 1 && html('li', { class: 'muted' }, `In ${mainRun.name}:`);
  return html('ul', { class: 'legend' }, lead, entries);
}

export function showTimeBars() {
  const bars =
    report.runs.length > 1
      ? html('div', { class: 'time-bars' }, report.runs.flatMap(namedTimeBar))
      : timeBar(mainRun);
  showSection('time', bars, timeLegend(), longerRowNotice());
}
