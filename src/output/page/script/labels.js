// How a site looks wherever it is named: its link, place, marks and bar.
import { addressOf } from './address.js';
import { html, sized } from './dom.js';
import { baseName, counted } from './format.js';
import { hotspotOf } from './model.js';
/** @import { Part, Site } from './data.js' */
/** @import { Attributes, Child } from './dom.js' */
/** @import { Column } from './table.js' */

const LONGEST_NAME = 30;
const CANDIDATES_OPEN = 3;

/** @type {Record<Part, string>} */
export const PART_NAMES = {
  placed: 'Your source',
  openmp: 'OpenMP runtime',
  mpi: 'MPI',
  libraries: 'Libraries',
  unplaced: 'Not placed',
  rest: 'Not in the report',
};

/**
 * @param {string} section its id
 * @param {Child} label
 */
export function sectionLink(section, label) {
  return html('a', { href: addressOf({ section }) }, label);
}

/**
 * @param {Site} site
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function siteLink(site, attributes, ...children) {
  return html('a', { href: addressOf({ site: site.fingerprint }), ...attributes }, ...children);
}

/**
 * Its hotspot's name. A long one loses its outer scopes, as its end says most.
 * @param {Site} site
 */
export function siteName(site) {
  const hotspot = hotspotOf(site);
  if (hotspot.instance || !hotspot.function) return hotspot.instance ?? hotspot.title;
  const scopes = hotspot.function.split(/::(?!operator\b)/);
  while (scopes.length > 1 && scopes.join('::').length > LONGEST_NAME) scopes.shift();
  return scopes.join('::');
}

/**
 * The name, which may now wrap between its words.
 * @param {string} name
 */
export function wrapping(name) {
  const words = name.split(/(?<=[^_]_|::|[/<(])(?=\w)|(?<=[a-z])(?=[A-Z])/);
  return words.flatMap((word, index) => (index ? [html('wbr'), word] : [word]));
}

/** @param {Site} site */
export function sitePlace(site) {
  return `${site.path}:${site.line}`;
}

/** @param {Site} site */
export function shortPlace(site) {
  return `${baseName(site.path)}:${site.line}`;
}

/**
 * Why the place needs care.
 * @param {Site} site
 */
export function marksOf(site) {
  return [...(site.inferred ? ['inferred'] : []), ...(site.edited ? ['edited'] : [])];
}

/** @param {string} mark */
export function cautionTag(mark) {
  return html('span', { class: 'tag caution' }, mark);
}

/**
 * A hotspot's name over its place, for a table's row.
 * @param {Site} hotspot
 * @param {Child[]} tags
 */
function siteCell(hotspot, ...tags) {
  return [
    siteLink(hotspot, { class: 'name', title: hotspot.title }, wrapping(siteName(hotspot))),
    html(
      'span',
      { class: 'tags' },
      html(
        'span',
        { class: 'place', title: sitePlace(hotspot) },
        `${hotspot.kind} · ${shortPlace(hotspot)}`,
      ),
      marksOf(hotspot).map(cautionTag),
      tags,
    ),
  ];
}

/**
 * The columns that every table of hotspots starts with.
 * @param {(hotspot: Site) => Child} [tag] what else stands beside a hotspot's place
 * @returns {Column<Site>[]}
 */
export function hotspotColumns(tag = () => null) {
  return [
    { label: '#', kind: 'rank', key: (site) => site.rank, cell: (site) => `${site.rank}` },
    { label: 'Hotspot', kind: 'name', key: siteName, cell: (site) => siteCell(site, tag(site)) },
  ];
}

/** @param {string[]} [places] */
export function candidateList(places = []) {
  if (!places.length) return null;
  return html(
    'details',
    { class: 'candidates', open: places.length <= CANDIDATES_OPEN && 'open' },
    html('summary', {}, `${counted(places.length, 'candidate')} for `, html('code', {}, '--map')),
    html(
      'ul',
      {},
      places.map((place) => html('li', {}, html('code', {}, place))),
    ),
  );
}

/**
 * A bar beside a figure that says the same. The part past `solid` is hatched.
 * @param {number | null | undefined} value
 * @param {number} whole
 * @param {number} [solid]
 */
export function meter(value, whole, solid) {
  const filled = sized(html('span'), value && solid ? solid / value : 1);
  const bar = sized(html('span', {}, filled), (value ?? 0) / whole);
  return html('span', { class: 'meter', 'aria-hidden': 'true' }, bar);
}
