// Draws the sections, and follows the address to a site.
import { detail } from './detail.js';
import { byId, html } from './dom.js';
import { hotspotOf, hotspots, sites } from './model.js';
import { showMasthead, showStart } from './overview.js';
import { Ranking } from './ranking.js';
import { showRuns } from './runs.js';
import { showScaling } from './scaling.js';
import { setUpTheme } from './theme.js';
import { showTimeBars } from './time-bar.js';
import { showUnplaced } from './unplaced.js';
/** @import { Site } from './data.js' */

const PRINTED_HOTSPOTS = 10;

const sitesByAnchor = new Map(sites.map((site) => [site.fingerprint, site]));
const ranking = new Ranking((hotspot) => {
  history.replaceState(null, '', `#${hotspot.fingerprint}`);
  choose(hotspot);
  if (byId('detail').getBoundingClientRect().top < 0) byId('hotspots').scrollIntoView();
});
/** @type {Site | undefined} */
let chosen;

/** @param {Site} hotspot */
function choose(hotspot) {
  if (hotspot !== chosen) byId('detail').replaceChildren(detail(hotspot));
  chosen = hotspot;
  ranking.choose(hotspot);
}

/** @param {Site} site */
function goTo(site) {
  choose(hotspotOf(site));
  ranking.scrollToChosen();
  const selector = site.parent === null ? 'h3' : `[data-site="${site.fingerprint}"]`;
  const target = /** @type {HTMLElement} */ (byId('detail').querySelector(selector));
  const { top } = target.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) {
    target.scrollIntoView({ block: site.parent === null ? 'start' : 'center' });
  }
  target.focus({ preventScroll: true });
}

function followAddress() {
  const anchor = location.hash.slice(1);
  const site = sitesByAnchor.get(anchor);
  const lost = !site && anchor !== '' && !document.getElementById(anchor);
  byId('notice').hidden = !lost;
  if (site) goTo(site);
  else if (hotspots.length && (!chosen || !anchor)) choose(hotspots[0]);
}

function showContents() {
  for (const section of document.querySelectorAll('main > section:not([hidden])')) {
    const label = section.getAttribute('data-contents');
    if (label) byId('contents').append(html('a', { href: `#${section.id}` }, label));
  }
}

setUpTheme();
showMasthead();
showStart();
showTimeBars();
showScaling();
showRuns();
showUnplaced();
showContents();
byId('page').hidden = false;
followAddress();

addEventListener('hashchange', followAddress);
addEventListener('click', ({ target }) => {
  // A link to the present address raises no hashchange.
  if (target instanceof Element && target.closest('a')?.hash === location.hash) followAddress();
});
addEventListener('beforeprint', () => {
  const printed = new Set([
    ...ranking.listed.slice(0, PRINTED_HOTSPOTS),
    ...(chosen ? [chosen] : []),
  ]);
  byId('printed').replaceChildren(...[...printed].map(detail));
});
addEventListener('afterprint', () => byId('printed').replaceChildren());
