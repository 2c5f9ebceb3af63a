// Everything about one hotspot.
import { html } from './dom.js';
import { capitalized, gigaflops, percent, seconds } from './format.js';
import { siteLink, sitePlace } from './labels.js';
import { cautionNote, listings, loopLinks } from './listing.js';
import { data, runOf, withLoops } from './model.js';
import { runsFigure } from './runs.js';
import { siteScaling } from './scaling.js';
import { eachThreadFigure, threadsFigure } from './threads.js';
/** @import { Site } from './data.js' */

/**
 * @param {string} term
 * @param {string | false | null | undefined | 0} value
 */
function fact(term, value) {
  return value ? html('div', {}, html('dt', {}, term), html('dd', {}, value)) : null;
}

/** @param {Site} hotspot */
function facts(hotspot) {
  const run = runOf(hotspot);
  const { threads, gflops, deviation } = hotspot;
  const time = hotspot.seconds !== undefined && seconds(hotspot.seconds, hotspot.estimated);
  return html(
    'dl',
    { class: 'facts' },
    fact(hotspot.estimated ? 'Estimated time' : 'Slowest thread', time),
    fact('Of the run', time && percent(hotspot.share)),
    fact('Of CPU time', percent(hotspot.percent)),
    fact(
      'Threads',
      threads && (threads < (run.threads ?? 0) ? `${threads} of ${run.threads}` : `${threads}`),
    ),
    fact('Deviation', deviation !== undefined && seconds(deviation)),
    fact('GFLOPS', gflops && gigaflops(gflops)),
    fact('Run', data.runs.length > 1 && run.name),
  );
}

/**
 * The rows that each site was made from, and why they are there.
 * @param {Site} hotspot
 */
function provenance(hotspot) {
  const entries = withLoops(hotspot).flatMap((site) => [
    html('dt', {}, siteLink(site, {}, sitePlace(site)), site.evidence && `: ${site.evidence}`),
    html(
      'dd',
      {},
      html(
        'ul',
        {},
        site.rows.map((name) => html('li', {}, html('code', {}, name))),
      ),
    ),
  ]);
  return html(
    'details',
    { class: 'provenance' },
    html('summary', {}, 'Rows of the report, and why they are here'),
    html('dl', {}, entries),
  );
}

/** @param {Site} hotspot */
function drawDetail(hotspot) {
  const title = `#${hotspot.rank} ${capitalized(hotspot.title)}`;
  const charts = [
    threadsFigure(hotspot),
    eachThreadFigure(hotspot),
    runsFigure(hotspot),
    siteScaling(hotspot, 'Speed-up'),
  ];
  return html(
    'article',
    { class: 'panel detail', 'data-heat': hotspot.heat, 'aria-label': title },
    html(
      'header',
      {},
      html(
        'div',
        {},
        html('h3', { tabindex: -1 }, title),
        siteLink(hotspot, { title: 'A link to share' }, html('code', {}, sitePlace(hotspot))),
        hotspot.instance && html('p', { class: 'muted' }, `Row ${hotspot.instance}`),
        hotspot.touched_through &&
          html('p', { class: 'muted' }, `Changed through ${hotspot.touched_through}`),
      ),
      facts(hotspot),
      cautionNote(hotspot),
    ),
    charts.some(Boolean) && html('div', { class: 'charts' }, charts),
    loopLinks(hotspot),
    listings(hotspot),
    provenance(hotspot),
  );
}

/** @type {WeakMap<Site, HTMLElement>} */
const drawnDetails = new WeakMap();

/**
 * A panel is drawn once, so that what the reader unfolded is still there after Back and on paper.
 * @param {Site} hotspot
 */
export function detail(hotspot) {
  const panel = drawnDetails.get(hotspot) ?? drawDetail(hotspot);
  drawnDetails.set(hotspot, panel);
  return panel;
}
