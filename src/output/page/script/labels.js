// How a site looks wherever it is named: its link, place, marks and bar.
import { html, sized } from './dom.js';
import { baseName, counted } from './format.js';
import { hotspotOf } from './model.js';
/** @import { Site } from './data.js' */
/** @import { Attributes, Child } from './dom.js' */

const LONGEST_NAME = 30;
const CANDIDATES_OPEN = 3;

/**
 * @param {Site} site
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function siteLink(site, attributes, ...children) {
  return html('a', { href: `#${site.fingerprint}`, ...attributes }, ...children);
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
  return [
    ...(site.confidence === 'inferred' ? ['inferred'] : []),
    ...(site.edited ? ['edited'] : []),
  ];
}

/** @param {Site} site */
export function markTags(site) {
  return marksOf(site).map((mark) => html('span', { class: 'tag caution' }, mark));
}

/**
 * A hotspot's name over its place, for a table's row.
 * @param {Site} hotspot
 * @param {Child[]} tags
 */
export function siteCell(hotspot, ...tags) {
  return [
    siteLink(hotspot, { class: 'name', title: hotspot.title }, siteName(hotspot)),
    html(
      'span',
      { class: 'tags' },
      html(
        'span',
        { class: 'place', title: sitePlace(hotspot) },
        `${hotspot.kind} · ${shortPlace(hotspot)}`,
      ),
      markTags(hotspot),
      tags,
    ),
  ];
}

/** @param {string[]} places */
export function candidateList(places) {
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
 * @param {number} count of what the options do not show
 * @param {string} noun
 */
export function leftOut(count, noun) {
  const words = [`Left out: ${counted(count, noun)}, which `, html('code', {}, '--all'), ' lists.'];
  return count > 0 && html('p', { class: 'left-out muted' }, words);
}

/**
 * A bar beside a figure that says the same. The part past `solid` is hatched.
 * @param {number | null | undefined} value
 * @param {number} whole
 * @param {number | null} [solid]
 */
export function meter(value, whole, solid) {
  const filled = sized(html('span'), value && solid ? solid / value : 1);
  const bar = sized(html('span', {}, filled), (value ?? 0) / whole);
  return html('span', { class: 'meter', 'aria-hidden': 'true' }, bar);
}
