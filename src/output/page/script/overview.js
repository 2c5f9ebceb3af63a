// What to read first: a comparison's verdicts, the whole-run findings and the biggest gains.
import { button, html, showSection } from './dom.js';
import { percent, seconds, unbroken } from './format.js';
import { hintParagraphs, mostPromisingFirst, ruleTag } from './hints.js';
import { shortPlace, siteLink, siteName } from './labels.js';
import { hotspotOf, hotspotsByRank, result } from './model.js';
/** @import { Hint, Site, Verdict } from './data.js' */

const SITE_CARDS = 3;
const LINKS_ON_A_CARD = 8;

/** @param {Site} hotspot */
function rankLink(hotspot) {
  const title = `${siteName(hotspot)}, ${shortPlace(hotspot)}`;
  return siteLink(hotspot, { title }, `#${hotspot.rank}`);
}

/**
 * The words, with each "#3" as a link.
 * @param {string} words
 */
function withRankLinks(words) {
  return words.split(/(?<=^| )(#\d+)(?= )/).map((piece) => {
    const hotspot = piece.startsWith('#') && hotspotsByRank.get(Number(piece.slice(1)));
    return hotspot ? rankLink(hotspot) : piece;
  });
}

/** @param {Verdict} verdict */
function verdictCard({ outcome, headline, details }) {
  const lines = details.map((line) => html('li', {}, withRankLinks(unbroken(line))));
  return html(
    'li',
    { class: 'card verdict', 'data-outcome': outcome },
    html('p', { class: 'card-gain' }, html('strong', {}, outcome)),
    html('div', {}, html('h3', {}, unbroken(headline)), lines.length > 0 && html('ul', {}, lines)),
  );
}

export function showVerdicts() {
  const cards = result.verdicts.map(verdictCard);
  showSection('verdict', cards.length > 0 && html('ol', { class: 'panel' }, cards));
}

/**
 * The best hint of each of the best hotspots, without those that a finding speaks for. One without a
 * gain must have advice, and be on a site with much of the run.
 */
function leadingHints() {
  const leads = (/** @type {Hint} */ { gain, advice, finding, sites: [site] }) =>
    !finding && (gain || (advice !== undefined && site.heat === 'hottest'));
  const hints = result.sites.flatMap((site) => site.hints).filter(leads);
  const ranks = new Set();
  return mostPromisingFirst(hints)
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
  const links = [...new Set(hint.sites.map(hotspotOf))].map(rankLink);
  const others = links.splice(LINKS_ON_A_CARD);
  const more = button(`and ${others.length} more`, { class: 'link' }, () => {
    more.replaceWith(...others);
    others[0].focus();
  });
  return [...links, others.length > 0 && more];
}

/**
 * "could save 6.44 s at most" with the figure in large type.
 * @param {Hint} hint
 */
function cardEstimate({ estimate, gain, lost, share, addressed }) {
  if (!estimate)
    return html('p', { class: 'card-gain muted' }, addressed ? 'addressed' : 'no estimate');
  const [before, after] = estimate.split(/[\d.]+ s\b(.*)/);
  const notes = [after.trim(), share && `${percent(share)} of the run`];
  return html(
    'p',
    { class: 'card-gain' },
    before && html('span', { class: 'muted' }, before),
    html('strong', { class: lost ? 'lost' : 'gain' }, seconds(lost ?? gain)),
    notes.map((note) => (note ? html('span', { class: 'muted' }, note) : null)),
  );
}

/** @param {Hint} hint */
function card(hint) {
  return html(
    'li',
    { class: 'card' },
    cardEstimate(hint),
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
      hintParagraphs(hint, { openFix: false }),
    ),
  );
}

export function showStart() {
  const cards = mostPromisingFirst([...result.findings, ...leadingHints()]).map(card);
  showSection('start', cards.length > 0 && html('ol', { class: 'panel' }, cards));
}
