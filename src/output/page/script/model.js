// The page's data, joined into hotspots, their loops and their hints.
/** @import { Figures, Hint, Report, Run, Site, Unplaced } from './data.js' */

/** @type {Report} */
export const report = JSON.parse(document.getElementById('data')?.textContent ?? '');
export const { view } = report;

/** @type {Hint[]} */
export const findings = report.hints.map((hint, index) => ({
  ...hint,
  ...view.hints[index],
  sites: [],
  wholeRun: true,
  finding: undefined,
}));

/** @type {Site[]} */
export const sites = report.sites.map((reported, index) => {
  /** @type {Site} */
  const site = { ...reported, ...view.sites[index], hints: [], loops: [] };
  site.hints = reported.hints.map((hint, position) => ({
    ...hint,
    ...view.sites[index].hints[position],
    sites: [site],
    wholeRun: false,
    finding: findings[hint.finding ?? -1],
  }));
  return site;
});

export const hotspots = sites.filter((site) => site.parent === null);

/** @type {Unplaced[]} */
export const unplaced = report.unplaced.map((entry, index) => ({
  ...entry,
  seconds: view.unplaced[index],
}));

const hotspotsByRank = new Map(hotspots.map((hotspot) => [hotspot.rank, hotspot]));
const sitesById = new Map(sites.map((site) => [site.id, site]));

for (const site of sites) {
  if (site.parent !== null) hotspotOf(site).loops.push(site);
}
findings.forEach((finding, index) => {
  finding.sites = report.hints[index].sites.flatMap((id) => sitesById.get(id) ?? []);
});

/** The run that totals speak of. */
export const mainRun = runNamed(report.run);

/** @param {string} name */
export function runNamed(name) {
  return report.runs.find((run) => run.name === name) ?? report.runs[0];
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
 */
export function gainOf(hotspot) {
  return hintsWithin(hotspot).reduce((most, hint) => Math.max(most, hint.gain_seconds ?? 0), 0);
}

/**
 * @param {Site} site
 * @param {Run} run
 * @returns {Figures | null} null when the run lacks the site
 */
export function figuresIn(site, run) {
  return site.runs[run.name];
}

/**
 * @param {(number | null | undefined)[]} values
 * @returns {number} 0 when there is none
 */
export function largest(values) {
  return values.reduce((/** @type {number} */ most, value) => Math.max(most, value ?? 0), 0);
}
