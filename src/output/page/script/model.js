// The page's data, and the result that is shown: hotspots with their loops, hints and calls.
/** @import { Data, Hint, Result, Run, Site, StoredResult, Unplaced } from './data.js' */

/** @type {Data} */
export const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @param {StoredResult} stored */
function joinSites(stored) {
  /** @type {Site[]} */
  const sites = stored.sites.map((site) => ({
    ...data.places[site.place],
    ...site,
    hints: [],
    loops: [],
    calls: [],
  }));
  /** @type {Hint[]} */
  const findings = stored.findings.map((hint) => ({
    ...hint,
    sites: (hint.sites ?? []).map((index) => sites[index]),
    wholeRun: true,
    finding: undefined,
  }));
  let hotspot = sites[0];
  sites.forEach((site, index) => {
    site.hints = stored.sites[index].hints.map((hint) => ({
      ...hint,
      sites: [site],
      wholeRun: false,
      finding: findings[hint.finding ?? -1],
    }));
    if (site.kind === 'loop') hotspot.loops.push(site);
    else hotspot = site;
  });
  return { sites, findings };
}

/**
 * @param {StoredResult} stored
 * @returns {Result}
 */
function joinResult(stored) {
  const { sites, findings } = joinSites(stored);
  const unplaced = stored.unplaced.map((entry) => {
    /** @type {Unplaced} */
    const callee = { ...data.rows[entry.row], ...entry, callers: [] };
    callee.callers = entry.callers.map((at) => ({ ...at, site: sites[at.site ?? -1], callee }));
    for (const caller of callee.callers) caller.site?.calls.push(caller);
    return callee;
  });
  const hotspots = sites.filter((site) => site.kind !== 'loop');
  return { ...stored, sites, findings, hotspots, unplaced };
}

/** @type {StoredResult} */
export let storedResult;
/** @type {Result} */
export let result;
/** @type {Map<number, Site>} */
export let hotspotsByRank;

/** @param {StoredResult} stored one of `data.results` */
export function setResult(stored) {
  storedResult = stored;
  result = joinResult(stored);
  hotspotsByRank = new Map(result.hotspots.map((hotspot) => [hotspot.rank, hotspot]));
}

/** @param {{ run: number }} owner a result, a site or an unplaced row */
export function runOf({ run }) {
  return data.runs[run];
}

/** @param {Site} site */
export function hotspotOf(site) {
  return hotspotsByRank.get(site.rank) ?? site;
}

/** @param {Site} hotspot */
export function withLoops(hotspot) {
  return [hotspot, ...hotspot.loops];
}

/** @param {Site} hotspot */
export function hintsWithin(hotspot) {
  return withLoops(hotspot).flatMap((site) => site.hints);
}

/**
 * The largest of the estimates. They overlap, so they do not add up.
 * @param {Site} hotspot
 * @param {'gain' | 'lost'} kind
 */
export function estimateOf(hotspot, kind) {
  return largest(hintsWithin(hotspot).map((hint) => hint[kind]));
}

/**
 * Nothing when the run lacks the hotspot.
 * @param {Site} hotspot
 * @param {Run} run
 */
export function figuresIn(hotspot, run) {
  return hotspot.runs?.[data.runs.indexOf(run)];
}

/**
 * @param {(number | null | undefined)[]} values
 * @returns {number} 0 when there is none
 */
export function largest(values) {
  return values.reduce((/** @type {number} */ most, value) => Math.max(most, value ?? 0), 0);
}
