// A hotspot's source: heat beside each range, hints in place, and the cold stretches folded.
import { codeCell } from './code.js';
import { button, html } from './dom.js';
import { counted, percent, seconds } from './format.js';
import { hintNote } from './hints.js';
import { candidateList, cautionTag, shortPlace, siteLink, sitePlace } from './labels.js';
import { callNote } from './libraries.js';
import { loopFacts } from './loop-facts.js';
import { data, hotspotOf, withLoops } from './model.js';
/** @import { Site } from './data.js' */

// In lines.
const FOLD = { wholeListing: 60, wholeLoop: 30, head: 6, context: 2, shortest: 4 };
const LINKED_LOOPS = 3;
const OPEN_LINE_PERCENT = 1;

/**
 * @param {Site} outer
 * @param {Site} inner
 */
function encloses(outer, inner) {
  const inside = outer.first_line <= inner.first_line && inner.last_line <= outer.last_line;
  return inside && outer.source === inner.source;
}

/**
 * The lines that are not folded at first.
 * @param {Site[]} members the outermost first
 */
function openLines(members) {
  /** @type {Set<number>} */
  const open = new Set();
  /** @type {(first: number, last?: number) => void} */
  const add = (first, last = first) => {
    for (let line = first - FOLD.context; line <= last + FOLD.context; line++) open.add(line);
  };
  for (const site of members) {
    const most = site === members[0] ? FOLD.wholeListing : FOLD.wholeLoop;
    // Without hot loops, nothing tells which part of a hotspot matters.
    const loopless = site.kind !== 'loop' && !site.loops.length;
    const head = site.first_line + (loopless ? FOLD.wholeLoop : FOLD.head);
    const short = site.last_line - site.first_line < most;
    add(site.first_line, short ? site.last_line : Math.min(head, site.last_line));
    add(site.line);
    add(site.last_line);
    for (const hint of site.hints) add(hint.under ?? site.line);
    for (const call of site.calls) if (call.path === site.path) add(call.line);
    for (const { line, share = 0 } of site.lines ?? []) if (share >= OPEN_LINE_PERCENT) add(line);
  }
  return open;
}

/** @param {Site} site */
function heatLabel(site) {
  return siteLink(
    site,
    { class: 'heat-label', 'data-site': site.fingerprint, title: site.title },
    html('span', { class: 'spoken' }, `${site.title}: `),
    html('b', {}, seconds(site.seconds, site.estimated)),
    html('span', {}, ` ${percent(site.share)}`),
  );
}

/**
 * The time of one line, where samples tell it.
 * @param {Site[]} sites
 * @param {number} line
 * @param {number} least its share of the run
 */
function lineLabels(sites, line, least) {
  const times = sites
    .flatMap((site) => site.lines ?? [])
    .filter((time) => time.line === line && (time.share ?? 0) >= least);
  return times.map((time) =>
    html(
      'span',
      { class: 'heat-label line-time', title: 'This line alone' },
      html('b', {}, seconds(time.seconds)),
      html('span', {}, ` ${percent(time.share)}`),
    ),
  );
}

/**
 * Why a site's place or times need care; null when they need none. A loop leaves it to its hotspot
 * to say that they were edited.
 * @param {Site} site
 */
export function cautionNote(site) {
  const edited = site.edited && (site.kind !== 'loop' || !hotspotOf(site).edited);
  if (!site.inferred && !edited) return null;
  return html(
    'div',
    { class: 'note caution', role: 'note' },
    site.inferred && html('p', {}, cautionTag('inferred'), ' ', site.evidence),
    site.inferred && candidateList(site.candidates),
    edited &&
      html(
        'p',
        {},
        cautionTag('edited'),
        ' This code has changed since the run, so its times may be old.',
      ),
  );
}

/**
 * Links to the hottest loops of a hotspot that is too long to take in at once; else null.
 * @param {Site} hotspot
 */
export function loopLinks({ loops, first_line: first, last_line: last }) {
  if (!loops.length || last - first < FOLD.wholeListing) return null;
  const hottest = [...loops].sort((a, b) => (b.seconds ?? 0) - (a.seconds ?? 0));
  const links = hottest
    .slice(0, LINKED_LOOPS)
    .map((loop) =>
      siteLink(
        loop,
        {},
        html('b', {}, seconds(loop.seconds, loop.estimated)),
        ` ${shortPlace(loop)}`,
      ),
    );
  return html(
    'p',
    { class: 'loop-links' },
    html('span', { class: 'muted' }, 'Hottest loops'),
    links,
  );
}

/** One stretch of one file: a site, and the loops in its lines. */
class Listing {
  /** @param {Site[]} members the outermost first */
  constructor(members) {
    this.members = members;
    this.hints = members.flatMap((site) => site.hints);
    this.calls = members
      .flatMap((site) => site.calls)
      .filter(({ path }) => path === members[0].path);
    this.source = data.sources[members[0].source];
  }

  element() {
    const [outermost] = this.members;
    const open = openLines(this.members);
    let [first, last] = [outermost.first_line - FOLD.context, outermost.last_line + FOLD.context];
    const blank = (/** @type {number} */ line) => !this.source[line]?.length;
    while (first < outermost.first_line && blank(first)) first++;
    while (last > outermost.last_line && blank(last)) last--;
    for (const { under: line = first } of this.hints) {
      [first, last] = [Math.min(first, line), Math.max(last, line)];
    }
    const body = html(
      'tbody',
      {},
      this.#rows(first, last, (line) => open.has(line)),
    );
    const label = `Source at ${sitePlace(outermost)}`;
    return html('table', { class: 'listing', 'aria-label': label }, body);
  }

  /**
   * @param {number} first
   * @param {number} last
   * @param {(line: number) => boolean} isOpen
   * @returns {HTMLElement[]}
   */
  #rows(first, last, isOpen) {
    const rows = [];
    for (let line = first; line <= last; line++) {
      let end = line;
      while (end <= last && !(isOpen(end) && this.source[end])) end++;
      if (end - line >= FOLD.shortest || !this.source[line]) {
        rows.push(this.#fold(line, end - 1));
        line = end - 1;
      } else {
        rows.push(...this.#line(line));
      }
    }
    return rows;
  }

  /**
   * One stripe for each range that holds both lines, the outermost at the left.
   * @param {number} first
   * @param {number} last
   */
  #stripes(first, last) {
    const over = this.members.filter((site) => site.first_line <= first && last <= site.last_line);
    const stripes = over.map((site) => html('i', { 'data-heat': site.heat }));
    return html('td', { class: 'stripes' }, html('span', {}, stripes));
  }

  /** @param {number} line */
  #line(line) {
    const starting = this.members.filter((site) => site.line === line);
    const hints = this.hints.filter((hint) => hint.under === line);
    const columns = hints.flatMap((hint) => hint.mark ?? []);
    const times = [
      ...starting.map(heatLabel),
      ...lineLabels(this.members, line, starting.length ? OPEN_LINE_PERCENT : 0),
    ];
    const row = html(
      'tr',
      { 'data-line': line, 'data-heat': starting[starting.length - 1]?.heat },
      html('td', { class: 'times' }, times),
      this.#stripes(line, line),
      html('th', { scope: 'row' }, `${line}`),
      codeCell(this.source[line] ?? [], columns),
    );
    const loops = starting.filter((site) => site.kind === 'loop');
    const notes = [
      ...loops.flatMap((loop) => [loopFacts(loop), cautionNote(loop)]),
      ...this.calls.filter((call) => call.line === line).map(callNote),
      ...hints.map(hintNote),
    ].filter((note) => note !== null);
    return notes.length ? [row, this.#aside(line, line, notes)] : [row];
  }

  /**
   * @param {number} first
   * @param {number} last
   * @param {HTMLElement[]} content
   */
  #aside(first, last, content) {
    const cell = html('td', { colspan: 2 }, content);
    return html('tr', { class: 'aside' }, html('td'), this.#stripes(first, last), cell);
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  #fold(first, last) {
    const count = last - first + 1;
    let held = 0;
    for (let line = first; line <= last; line++) held += Number(line in this.source);
    const unfold = () => {
      const rows = this.#rows(first, last, () => true);
      row.replaceWith(...rows);
      rows[0].tabIndex = -1;
      rows[0].focus();
    };
    const label = `Show ${held < count ? `${held} of ` : ''}${counted(count, 'line')}`;
    const row = this.#aside(first, last, [
      held
        ? button(label, { class: 'fold' }, unfold)
        : html('p', { class: 'fold' }, `${counted(count, 'line')} left out of this page`),
    ]);
    return row;
  }
}

/**
 * The hotspot's own lines, then each loop that was inlined from elsewhere.
 * @param {Site} hotspot
 */
export function listings(hotspot) {
  /** @type {Site[][]} */
  const groups = [];
  for (const site of withLoops(hotspot)) {
    const group = groups.find(([outermost]) => encloses(outermost, site));
    if (group) group.push(site);
    else groups.push([site]);
  }
  const tables = groups.flatMap((members) => {
    const [site] = members;
    const where = [site.function && `In ${site.function}, `, html('code', {}, sitePlace(site))];
    const heading = site !== hotspot && html('h4', { class: 'listing-title' }, where);
    return [heading, new Listing(members).element()];
  });
  const key =
    "Beside the source: the slowest thread's time, with the loops inside, and its share of the run." +
    (withLoops(hotspot).some((site) => site.lines) ? ' In light type: one line alone.' : '');
  return [...tables, html('p', { class: 'listing-key muted' }, key)];
}
