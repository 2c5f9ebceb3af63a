// How evenly a hotspot's time is spread over the threads.
import { html, svg } from './dom.js';
import { counted, percent, seconds } from './format.js';
import { meter } from './labels.js';
import { data, largest } from './model.js';
/** @import { Site, Thread } from './data.js' */

/** @typedef {{ thread: Thread, name: string, time: number }} ThreadTime */

// Up to this many threads have a bar each. More are columns, and their bars unfold.
const LISTED_THREADS = 16;

/**
 * In the order of hosts, processes and ids, with each main thread first: its id is its process's.
 * @param {Site} site
 * @returns {ThreadTime[]}
 */
function threadTimes({ thread_times: stored = [] }) {
  const all = stored.map(({ of, s }) => ({ thread: data.threads[of], time: s }));
  const differ = (/** @type {'host' | 'process'} */ key) =>
    all.some(({ thread }) => thread[key] !== all[0].thread[key]);
  const [hosts, processes] = [differ('host'), differ('process')];
  const order = (/** @type {Thread} */ { id, process }) => (id === process ? -1 : id);
  all.sort(
    ({ thread: a }, { thread: b }) =>
      (a.host ?? '').localeCompare(b.host ?? '', 'en', { numeric: true }) ||
      a.process - b.process ||
      order(a) - order(b),
  );
  return all.map(({ thread, time }) => {
    const { host, process, id } = thread;
    const own = id === process ? `${id} (main)` : `${processes ? `${process}/` : ''}${id}`;
    return { thread, time, name: hosts ? `${host} ${own}` : own };
  });
}

/**
 * @param {string} label
 * @param {number} value
 * @param {number} whole
 * @param {number | undefined} mean
 * @param {string} [bound]
 */
function threadBar(label, value, whole, mean, bound = '') {
  return [
    html('span', {}, label),
    meter(value, whole, mean),
    html('span', { class: 'figure' }, bound + seconds(value)),
  ];
}

/**
 * One column for each thread, with a gap between processes and the mean across them.
 * @param {ThreadTime[]} all
 * @param {number} most
 * @param {number | undefined} mean
 */
function threadColumns(all, most, mean) {
  const width = all.length > 128 ? 1 : 0.8;
  const hasTeams = all.some(({ thread }) => thread.id !== thread.process);
  let x = -1;
  const columns = all.map(({ thread, name, time }, index) => {
    x += hasTeams && index && thread.process !== all[index - 1].thread.process ? 2 : 1;
    const title = svg('title', {}, `${name}: ${seconds(time)}`);
    return svg('rect', { x, y: -time / most, width, height: time / most }, title);
  });
  const frame = { viewBox: `0 -1 ${x + width} 1`, preserveAspectRatio: 'none' };
  return svg(
    'svg',
    { class: 'thread-columns', 'aria-hidden': 'true', ...frame },
    columns,
    mean ? svg('path', { class: 'reference', d: `M0 ${-mean / most}H${x + width}` }) : null,
  );
}

/**
 * Null unless the report has each thread's time.
 * @param {Site} site
 */
export function eachThreadFigure(site) {
  const all = threadTimes(site);
  const most = largest(all.map(({ time }) => time));
  if (all.length < 2 || !most) return null;
  const slowest = all.reduce((a, b) => (b.time > a.time ? b : a));
  const fastest = all.reduce((a, b) => (b.time < a.time ? b : a));
  const extremes =
    fastest.time < most
      ? `The slowest is ${slowest.name} with ${seconds(most)}, and the fastest ` +
        `${fastest.name} with ${seconds(fastest.time)}.`
      : `Each takes ${seconds(most)}.`;
  const bars = html(
    'div',
    { class: 'bar-rows' },
    all.flatMap(({ name, time }) => threadBar(name, time, most, site.mean)),
  );
  const isListed = all.length <= LISTED_THREADS;
  return html(
    'figure',
    { class: 'each-thread' },
    html('figcaption', {}, `Each of ${counted(all.length, 'thread')}, by id`),
    isListed ? bars : threadColumns(all, most, site.mean),
    html(
      'p',
      { class: 'muted' },
      extremes,
      !isListed && site.mean ? ' The dashed line is the mean.' : '',
    ),
    !isListed && html('details', {}, html('summary', {}, 'List them'), bars),
  );
}

/**
 * Null for a site on one thread, or when the report cannot tell the two apart.
 * @param {Site} site
 */
export function threadsFigure({ seconds: slowest, mean, mean_is_bound: isBound, excess }) {
  if (!slowest || !mean || (isBound && slowest === mean)) return null;
  const verdict = isBound
    ? `The slowest is at least ${percent(excess)} over the mean, which the report only bounds.`
    : `The slowest is ${percent(excess)} over the mean.`;
  return html(
    'figure',
    { class: 'threads' },
    html('figcaption', {}, 'Slowest against mean thread'),
    html(
      'div',
      { class: 'bar-rows' },
      threadBar('Slowest', slowest, slowest, mean),
      threadBar('Mean', mean, slowest, mean, isBound ? '≤' : ''),
    ),
    html('p', { class: 'muted' }, verdict),
  );
}
