// A bar for each run that accounts for all of its CPU time.
import { html, showSection, sized } from './dom.js';
import { percent, seconds } from './format.js';
import { PART_NAMES, siteLink, siteName } from './labels.js';
import { longerRowNotice } from './libraries.js';
import { runFacts } from './masthead.js';
import { data, figuresIn, result, runOf } from './model.js';
/** @import { Part, Run } from './data.js' */

// In percent. A thinner hotspot could not be seen or hit, and a smaller rest is the rows' rounding.
const THINNEST = 0.5;

/** @param {Run} run */
function partsOf({ parts }) {
  return /** @type {Part[]} */ (Object.keys(PART_NAMES)).map((part) => ({
    part,
    label: PART_NAMES[part],
    share: part === 'rest' && parts.rest < THINNEST ? 0 : parts[part],
  }));
}

/** @param {Run} run */
function hotspotSegments(run) {
  const wide = result.hotspots
    .map((hotspot) => ({ hotspot, share: figuresIn(hotspot, run)?.percent ?? 0 }))
    .filter(({ share }) => share >= THINNEST);
  const segments = wide.map(({ hotspot, share }) => {
    const name = `#${hotspot.rank} ${siteName(hotspot)}`;
    // The ranked table has the same links for the keyboard.
    const attributes = { 'data-heat': hotspot.heat, title: `${name}: ${percent(share)}` };
    const label = segmentLabel(`#${hotspot.rank}`, siteName(hotspot));
    return sized(siteLink(hotspot, { ...attributes, tabindex: -1 }, label), share / 100);
  });
  const others = wide.reduce((left, { share }) => left - share, run.parts.placed);
  const rest = { part: 'others', label: 'Smaller hotspots', share: others };
  return [...segments, wide.length < result.hotspot_count && plainSegment(rest)];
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
  // The share of the smaller hotspots is what rounded figures leave.
  const figure = part === 'others' ? `≈${Math.round(share)}%` : percent(share);
  const attributes = { 'data-part': part, title: `${label}: ${figure}` };
  return (
    share >= 0.005 && sized(html('span', attributes, segmentLabel(figure, label)), share / 100)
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
    html(
      'span',
      {
        class: 'run-name',
        title: run.settings ?? runFacts(run),
        'aria-current': !result.mixed && run === runOf(result) && 'true',
      },
      run.name,
    ),
    html('span', { class: 'muted figure' }, seconds(run.seconds)),
    timeBar(run),
  ];
}

function timeLegend() {
  const visible = data.runs.flatMap(partsOf).filter(({ share }) => share >= THINNEST);
  const entries = partsOf(runOf(result))
    .filter(({ part, share }) => share > 0 || visible.some((other) => other.part === part))
    .map(({ part, label, share }) =>
      html(
        'li',
        {},
        html('i', { class: 'swatch', 'data-part': part }),
        `${label} `,
        html('b', {}, percent(share)),
      ),
    );
  const lead = data.runs.length > 1 && html('li', { class: 'muted' }, `In ${runOf(result).name}:`);
  return html('ul', { class: 'legend' }, lead, entries);
}

export function showTimeBars() {
  const bars =
    data.runs.length > 1
      ? html('div', { class: 'time-bars' }, data.runs.flatMap(namedTimeBar))
      : timeBar(runOf(result));
  showSection('time', bars, timeLegend(), longerRowNotice());
}
