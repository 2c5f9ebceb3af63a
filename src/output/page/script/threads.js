// How evenly a site's time is spread over the threads.
import { html, svg } from './dom.js';
import { counted, percent, seconds } from './format.js';
import { meter } from './labels.js';
import { figuresIn, largest, runNamed } from './model.js';
/** @import { Site } from './data.js' */

/**
 * @param {string} label
 * @param {number} value
 * @param {Site} site
 * @param {string} [bound]
 */
function threadBar(label, value, site, bound = '') {
  return [
    html('span', {}, label),
    meter(value, site.seconds ?? 0, site.mean),
    html('span', { class: 'figure' }, bound + seconds(value)),
  ];
}

/**
 * One column for each thread, with a gap between processes and the mean across them.
 * @param {Site} site
 */
function threadColumns({ processes = [], mean }) {
  const all = processes.flat();
  const most = largest(all);
  if (all.length < 2 || !most) return null;
  const width = all.length > 128 ? 1 : 0.8;
  const gap = Number(all.length > processes.length);
  let x = 0;
  const groups = processes.map((times, index) => {
    const columns = times.map((time, thread) => `M${x + thread} 0v${-time / most}h${width}V0z`);
    const name = `Process ${index + 1}: up to ${seconds(largest(times))}`;
    x += times.length + gap;
    return svg('path', { class: 'columns', d: columns.join('') }, svg('title', {}, name));
  });
  const least = all.reduce((a, b) => Math.min(a, b));
  const summary = `Each of ${counted(all.length, 'thread')}, from ${seconds(least)} to ${seconds(most)}`;
  const end = x - gap - 1 + width;
  const frame = { viewBox: `0 -1 ${end} 1`, preserveAspectRatio: 'none' };
  return [
    svg(
      'svg',
      { class: 'thread-columns', role: 'img', 'aria-label': summary, ...frame },
      groups,
      mean ? svg('path', { class: 'reference', d: `M0 ${-mean / most}H${end}` }) : null,
    ),
    html('p', { class: 'muted' }, `${summary}. The dashed line is the mean.`),
  ];
}

/**
 * Null for a site on one thread, or when the report cannot tell the two apart.
 * @param {Site} site
 */
export function threadsFigure(site) {
  const { seconds: slowest, mean } = site;
  const figures = figuresIn(site, runNamed(site.run));
  if (!figures || !slowest || !mean) return null;
  const bounded = figures.mean_seconds === null;
  if (bounded && slowest - mean < 0.005) return null;
  const excess = percent(100 * Math.max(slowest / mean - 1, 0));
  const verdict = bounded
    ? `The slowest is at least ${excess} over the mean, which the report only bounds.`
    : `The slowest is ${excess} over the mean.`;
  return html(
    'figure',
    { class: 'threads' },
    html('figcaption', {}, 'Slowest against mean thread'),
    html(
      'div',
      { class: 'bar-rows' },
      threadBar('Slowest', slowest, site),
      threadBar('Mean', mean, site, bounded ? '≤' : ''),
    ),
    html('p', { class: 'muted' }, verdict),
    threadColumns(site),
  );
}
