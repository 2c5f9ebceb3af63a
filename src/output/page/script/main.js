// Draws the sections, and follows the address to a run, a site or a section.
import { addressOf, readAddress, resultAt } from './address.js';
import { detail } from './detail.js';
import { byId } from './dom.js';
import { showLibraries } from './libraries.js';
import { setUpMasthead, showMasthead } from './masthead.js';
import { data, hotspotOf, result, setResult, storedResult } from './model.js';
import { showStart, showVerdicts } from './overview.js';
import { Ranking } from './ranking.js';
import { showRuns } from './runs.js';
import { showScaling } from './scaling.js';
import { setUpTheme } from './theme.js';
import { showTimeBars } from './time-bar.js';
import { showUnplaced } from './unplaced.js';
/** @import { Address } from './address.js' */
/** @import { Site, StoredResult } from './data.js' */

const PRINTED_HOTSPOTS = 10;
// The state of a history entry that has been shown. On a return to one, the browser restores the
// scroll position, and the page must not scroll.
const VISITED = 'visited';

const ranking = new Ranking((hotspot) => {
  history.replaceState(VISITED, '', addressOf({ site: hotspot.fingerprint }));
  choose(hotspot);
  if (byId('detail').getBoundingClientRect().top < 0) byId('hotspots').scrollIntoView();
});
/** @type {Site | undefined} */
let chosen;

/** @param {Site | undefined} hotspot */
function choose(hotspot) {
  if (hotspot !== chosen) byId('detail').replaceChildren(...(hotspot ? [detail(hotspot)] : []));
  chosen = hotspot;
  if (hotspot) ranking.choose(hotspot);
}

/** @param {StoredResult} stored */
function showResult(stored) {
  if (stored === storedResult) return;
  setResult(stored);
  showVerdicts();
  showStart();
  showTimeBars();
  ranking.show();
  showScaling();
  showRuns();
  showLibraries();
  showUnplaced();
  showMasthead();
  choose(undefined);
}

/** @param {Address} address */
function siteAt({ site }) {
  return result.sites.find(({ fingerprint }) => fingerprint === site);
}

/** @param {Site} site */
function scrollToSite(site) {
  const isLoop = site.kind === 'loop';
  const selector = isLoop ? `[data-site="${site.fingerprint}"]` : 'h3';
  const target = /** @type {HTMLElement} */ (byId('detail').querySelector(selector));
  const { top } = target.getBoundingClientRect();
  if (top < byId('bar').getBoundingClientRect().bottom || top < 0 || top > innerHeight / 2) {
    target.scrollIntoView({ block: isLoop ? 'center' : 'start' });
  }
  target.focus({ preventScroll: true });
}

/** @param {boolean} isReturn to a history entry that has been shown */
function followAddress(isReturn) {
  const address = readAddress();
  const stored = resultAt(address);
  showResult(stored ?? data.results[0]);
  const site = siteAt(address);
  const section = address.section ? document.getElementById(address.section) : null;
  byId('lost-run').hidden = Boolean(stored);
  byId('lost-site').hidden = !address.site || Boolean(site);
  choose(site ? hotspotOf(site) : (section && chosen) || result.hotspots[0]);
  ranking.scrollToChosen();
  // A link to a section leaves the hotspot chosen, so a reload must find it in the address.
  const whole =
    section && !address.site && addressOf({ site: chosen?.fingerprint, section: section.id });
  history.replaceState(VISITED, '', whole || undefined);
  if (isReturn) return;
  if (section) section.scrollIntoView();
  else if (site) scrollToSite(site);
}

/**
 * Keeps the chosen hotspot if that run shows it, and the section in view where it is.
 * @param {StoredResult} stored
 */
function switchRun(stored) {
  const sections = [...document.querySelectorAll('main > section:not([hidden])')];
  const inView = sections.find((each) => each.getBoundingClientRect().bottom > innerHeight / 3);
  const [before, wasAtTop] = [inView?.getBoundingClientRect().top ?? 0, scrollY === 0];
  const site = readAddress().site && chosen?.fingerprint;
  const isShown = stored.sites.some(({ fingerprint }) => fingerprint === site);
  history.pushState(VISITED, '', addressOf({ site: isShown ? site : undefined }, stored));
  followAddress(true);
  if (inView?.clientHeight && !wasAtTop) scrollBy(0, inView.getBoundingClientRect().top - before);
}

/** Paper has the first hotspots' panels around the chosen one's. */
function addPrintedPanels() {
  const printed = ranking.listed.slice(0, PRINTED_HOTSPOTS);
  const at = chosen && printed.includes(chosen) ? printed.indexOf(chosen) : printed.length;
  byId('detail').prepend(...printed.slice(0, at).map(detail));
  byId('detail').append(...printed.slice(at + 1).map(detail));
}

function removePrintedPanels() {
  const kept = chosen && detail(chosen);
  for (const panel of [...byId('detail').children]) if (panel !== kept) panel.remove();
}

setUpTheme();
setUpMasthead(switchRun);
byId('page').hidden = false;
followAddress(history.state === VISITED);

addEventListener('popstate', () => followAddress(history.state === VISITED));
addEventListener('click', (event) => {
  // Browsers differ in what a link to the present address does.
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || link.hash !== location.hash || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  followAddress(false);
});
addEventListener('beforeprint', addPrintedPanels);
addEventListener('afterprint', removePrintedPanels);
