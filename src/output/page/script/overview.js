// The top of the page: what was profiled, the whole-run findings and the biggest gains.
import { byId, html, showSection } from './dom.js';
import { baseName, counted, dotted, percent, seconds } from './format.js';
import { hintParagraphs, largestGainFirst, ruleTag } from './hints.js';
import { shortPlace, siteLink, siteName } from './labels.js';
import { findings, hotspotOf, mainRun, report, runNamed, sites, view } from './model.js';
/** @import { Hint, Run } from './data.js' */

const SITE_CARDS = 3;
const LINKS_ON_A_CARD = 8;

/** @param {Run} run */
export function runFacts(run) {
  return dotted(
    run.seconds !== null && seconds(run.seconds),
    run.threads && counted(run.threads, 'thread'),
    (run.processes ?? 0) > 1 && counted(run.processes ?? 0, 'process', 'processes'),
  );
}

/** Without their folders, unless those tell them apart. */
function reportNames() {
  const paths = report.reports.map(({ path }) => (path === '-' ? 'standard input' : path));
  const names = paths.map(baseName);
  return new Set(names).size === names.length ? names : paths;
}

export function showMasthead() {
  const count = report.runs.length;
  document.title = `${view.name} hotspots`;
  byId('title').textContent = `Hotspots of ${view.name}`;
  byId('subtitle').textContent = dotted(
    reportNames().join(', '),
    count > 1 ? `${count} runs; ${mainRun.name}: ${runFacts(mainRun)}` : runFacts(mainRun),
  );
  byId('footer').textContent = `Written by ovannotate ${view.version} from a MAQAO profile.`;
}

/** The best hint of each of the best hotspots, without those that a finding speaks for. */
function biggestGains() {
  const hints = sites.flatMap((site) => site.hints).filter((h) => h.gain_seconds && !h.finding);
  const ranks = new Set();
  return largestGainFirst(hints)
    .filter(({ sites: [site] }) => !ranks.has(site.rank) && ranks.add(site.rank))
    .slice(0, SITE_CARDS);
}

/** @param {Hint} hint */
function cardTitle({ wholeRun, sites: [site], brief }) {
  const subject = wholeRun ? 'Whole run' : siteLink(site, {}, `#${site.rank} ${siteName(site)}`);
  return html('h3', {}, subject, `: ${brief}`);
}

/** @param {Hint} hint */
function cardPlaces(hint) {
  if (!hint.wholeRun) return shortPlace(hint.sites[0]);
  const about = [...new Set(hint.sites.map(hotspotOf))];
  return [
    ...about
      .slice(0, LINKS_ON_A_CARD)
      .map((site) => siteLink(site, { title: site.title }, `#${site.rank}`)),
    about.length > LINKS_ON_A_CARD && `and ${about.length - LINKS_ON_A_CARD} more`,
  ];
}

/** @param {Hint} hint */
function cardGain({ gain_seconds: gain, wholeRun, sites: about }) {
  if (!gain) return null;
  const run = wholeRun ? mainRun : runNamed(about[0].run);
  // A finding of a comparison may be about any of its runs.
  const whole = wholeRun && report.kind === 'comparison' ? null : run.seconds;
  return html(
    'p',
    { class: 'card-gain' },
    html('span', { class: 'muted' }, 'could save'),
    html('strong', { class: 'gain' }, seconds(gain)),
    whole ? html('span', { class: 'muted' }, `${percent((100 * gain) / whole)} of the run`) : null,
  );
}

/** @param {Hint} hint */
function card(hint) {
  return html(
    'li',
    { class: 'card' },
    cardGain(hint) ?? html('p', { class: 'card-gain muted' }, 'no estimate'),
    html(
      'div',
      { class: 'hint-words' },
      html(
        'div',
        { class: 'hint-head' },
        cardTitle(hint),
        ruleTag(hint.rule),
        html('p', { class: 'card-places muted' }, cardPlaces(hint)),
      ),
      hintParagraphs(hint),
    ),
  );
}

export function showStart() {
  const hints = largestGainFirst([...findings, ...biggestGains()]);
  if (hints.length) showSection('start', html('ol', { class: 'panel' }, hints.map(card)));
}
