// The ranked table, with its filters and arrow keys.
import { byId, html } from './dom.js';
import { MISSING, percent, seconds } from './format.js';
import { largestGainFirst, ruleTag } from './hints.js';
import { leftOut, marksOf, meter, siteCell, siteName, sitePlace } from './labels.js';
import { gainOf, hintsWithin, hotspots, largest, view, withLoops } from './model.js';
import { SortableTable } from './table.js';
/** @import { Site } from './data.js' */
/** @import { Column } from './table.js' */

/** @param {Site} hotspot */
function rulesOf(hotspot) {
  return [...new Set(largestGainFirst(hintsWithin(hotspot)).map((hint) => hint.rule))];
}

/**
 * The main rule, and how many more there are.
 * @param {Site} hotspot
 */
function ruleTags(hotspot) {
  const [main, ...others] = rulesOf(hotspot);
  const more = html('span', { class: 'place', title: others.join(', ') }, `+${others.length}`);
  return main && html('span', { class: 'rules' }, ruleTag(main), others.length > 0 && more);
}

/**
 * What the two filters look at.
 * @param {Site} hotspot
 */
function searchEntry(hotspot) {
  const labels = [...rulesOf(hotspot), ...withLoops(hotspot).flatMap(marksOf)];
  const words = withLoops(hotspot).flatMap((site) => [
    site.title,
    sitePlace(site),
    ...site.rows,
    ...site.hints.map((hint) => hint.brief),
  ]);
  return {
    hotspot,
    labels,
    text: [siteName(hotspot), ...labels, ...words].join('\n').toLowerCase(),
  };
}

/** @returns {Column<Site>[]} */
function rankingColumns() {
  const most = largest(hotspots.map((site) => site.seconds));
  /** @type {Column<Site>} */
  const gain = {
    label: 'Gain',
    kind: 'figure',
    note: 'The largest saving that one of its hints estimates',
    key: (site) => gainOf(site) || null,
    cell: (site) =>
      gainOf(site) ? html('span', { class: 'gain' }, seconds(gainOf(site))) : MISSING,
  };
  return [
    { label: '#', kind: 'rank', key: (site) => site.rank, cell: (site) => `${site.rank}` },
    {
      label: 'Hotspot',
      kind: 'name',
      key: siteName,
      cell: (site) => siteCell(site, ruleTags(site)),
    },
    {
      label: 'Time',
      kind: 'figure',
      note: "The slowest thread's seconds. The hatched part is over the mean thread's.",
      key: (site) => site.seconds,
      cell: (site) => [seconds(site.seconds, site.estimated), meter(site.seconds, most, site.mean)],
    },
    {
      label: 'CPU',
      kind: 'figure',
      note: "Percent of all threads' CPU time, which MAQAO calls coverage",
      key: (site) => site.percent,
      cell: (site) => percent(site.percent),
    },
    ...(hotspots.some(gainOf) ? [gain] : []),
  ];
}

export class Ranking {
  #table = new SortableTable('Hotspots', rankingColumns(), (site) => ({ 'data-heat': site.heat }));
  #entries = hotspots.map(searchEntry);
  #words = /** @type {HTMLInputElement} */ (byId('filter'));
  #label = /** @type {HTMLSelectElement} */ (byId('rule'));
  #empty = html(
    'p',
    { class: 'empty muted' },
    hotspots.length ? 'No hotspot matches.' : 'No hotspot is shown.',
  );
  #onStep;
  /** @type {Site | undefined} */
  #chosen;

  /** @param {(hotspot: Site) => void} onStep called when a key moves to another hotspot */
  constructor(onStep) {
    this.#onStep = onStep;
    const labels = [...new Set(this.#entries.flatMap((entry) => entry.labels))].sort();
    this.#label.append(new Option('Any hint', ''), ...labels.map((l) => new Option(l)));
    this.#label.hidden = !labels.length;
    this.#table.onDraw = () => this.#markChosen();
    byId('ranking').append(this.#table.element, this.#empty);
    byId('ranking').after(leftOut(view.hotspot_count - hotspots.length, 'hotspot') || '');
    this.#listen();
    this.#filter();
  }

  /** The hotspots that pass the filters, in the table's order. */
  get listed() {
    return this.#table.items;
  }

  /** @param {Site} hotspot */
  choose(hotspot) {
    this.#chosen = hotspot;
    this.#table.reach(hotspot);
    this.#markChosen();
  }

  /** Scrolls the table to the chosen row, and leaves the page where it is. */
  scrollToChosen() {
    const row = this.#chosen && this.#table.rowOf(this.#chosen);
    if (!row) return;
    const frame = byId('ranking');
    const offset = row.offsetTop - frame.scrollTop;
    if (offset < row.offsetHeight || offset + row.offsetHeight > frame.clientHeight) {
      frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
    }
  }

  #listen() {
    this.#words.addEventListener('input', () => this.#filter());
    this.#label.addEventListener('change', () => this.#filter());
    this.#words.addEventListener('keydown', (event) => {
      if (event.key === 'ArrowDown' || event.key === 'Enter') this.#step(event, 0);
    });
    document.addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target === this.#words || event.metaKey) return;
      event.preventDefault();
      this.#words.select();
    });
    this.#table.element.addEventListener('keydown', (event) => {
      const row = event.target instanceof HTMLAnchorElement && event.target.closest('tr');
      if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
      const at = row.sectionRowIndex;
      const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: this.listed.length - 1 };
      if (event.key in to) this.#step(event, to[/** @type {keyof typeof to} */ (event.key)]);
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #step(event, index) {
    event.preventDefault();
    const hotspot = this.listed[index];
    if (!hotspot) return;
    this.#onStep(hotspot);
    this.#table.rowOf(hotspot)?.querySelector('a')?.focus();
  }

  #filter() {
    const words = this.#words.value.toLowerCase().split(/\s+/);
    const label = this.#label.value;
    const passing = this.#entries
      .filter(({ labels }) => !label || labels.includes(label))
      .filter(({ text }) => words.every((word) => text.includes(word)));
    this.#table.show(passing.map((entry) => entry.hotspot));
    this.#empty.hidden = passing.length > 0;
    byId('count').textContent = `${passing.length} of ${hotspots.length}`;
  }

  /** The rows are one stop for the Tab key, so that the next is the chosen hotspot's source. */
  #markChosen() {
    const links = [...this.#table.element.querySelectorAll('a')];
    const current = this.#chosen && this.#table.rowOf(this.#chosen)?.querySelector('a');
    for (const link of links) {
      link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
      link.closest('tr')?.classList.toggle('chosen', link === current);
      link.setAttribute('aria-current', String(link === current));
    }
  }
}
