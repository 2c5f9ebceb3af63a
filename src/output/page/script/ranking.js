// The ranked table, with its filters and arrow keys.
import { byId, html } from './dom.js';
import { MISSING, counted, percent, seconds } from './format.js';
import { mostPromisingFirst, ruleTag } from './hints.js';
import { hotspotColumns, marksOf, meter, siteName, sitePlace } from './labels.js';
import { estimateOf, hintsWithin, largest, result, withLoops } from './model.js';
import { SortableTable } from './table.js';
/** @import { Site } from './data.js' */
/** @import { Column } from './table.js' */

/** @param {Site} hotspot */
function rulesOf(hotspot) {
  return [...new Set(mostPromisingFirst(hintsWithin(hotspot)).map((hint) => hint.rule))];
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

/**
 * None when no hotspot has such an estimate.
 * @param {'gain' | 'lost'} kind
 * @param {string} label
 * @param {string} note
 * @returns {Column<Site>[]}
 */
function estimateColumn(kind, label, note) {
  const key = (/** @type {Site} */ site) => estimateOf(site, kind) || null;
  const cell = (/** @type {Site} */ site) =>
    key(site) ? html('span', { class: kind }, seconds(key(site))) : MISSING;
  return result.hotspots.some(key) ? [{ label, kind: 'figure', note, key, cell }] : [];
}

/** @returns {Column<Site>[]} */
function rankingColumns() {
  const most = largest(result.hotspots.map((site) => site.seconds));
  return [
    ...hotspotColumns(ruleTags),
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
    ...estimateColumn('gain', 'Gain', 'The largest saving that one of its hints estimates'),
    ...estimateColumn('lost', 'Lost', 'The time beyond perfect scaling, which is no gain'),
  ];
}

/** What the options do not show. */
function leftOut() {
  const hotspots = result.hotspot_count - result.hotspots.length;
  const rows = result.unplaced_count - result.unplaced.length;
  const parts = [hotspots && counted(hotspots, 'hotspot'), rows && counted(rows, 'other row')];
  const listed = parts.filter(Boolean).join(' and ');
  return listed ? [`Left out: ${listed}, which `, html('code', {}, '--all'), ' lists.'] : [];
}

export class Ranking {
  /** @type {SortableTable<Site>} */
  #table = new SortableTable('Hotspots', []);
  /** @type {ReturnType<typeof searchEntry>[]} */
  #entries = [];
  #words = /** @type {HTMLInputElement} */ (byId('filter'));
  #label = /** @type {HTMLSelectElement} */ (byId('rule'));
  #empty = html('p', { class: 'empty muted' });
  #onStep;
  /** @type {Site | undefined} */
  #chosen;

  /** @param {(hotspot: Site) => void} onStep called when a key moves to another hotspot */
  constructor(onStep) {
    this.#onStep = onStep;
    this.#listen();
  }

  /** Draws the result's hotspots, and keeps the reader's filters and order where they still apply. */
  show() {
    const { order } = this.#table;
    this.#table = new SortableTable('Hotspots', rankingColumns(), ({ heat }) => ({
      'data-heat': heat,
    }));
    this.#table.order = order;
    this.#table.onDraw = () => this.#markChosen();
    this.#entries = result.hotspots.map(searchEntry);
    const labels = [...new Set(this.#entries.flatMap((entry) => entry.labels))].sort();
    const options = labels.map((each) => new Option(each, each, false, each === this.#label.value));
    this.#label.replaceChildren(new Option('Any hint', ''), ...options);
    this.#label.hidden = !labels.length;
    this.#empty.textContent = result.nothing_shown ?? 'No hotspot matches.';
    byId('ranking').replaceChildren(this.#table.element, this.#empty);
    byId('left-out').replaceChildren(...leftOut());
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
    byId('ranking').addEventListener('keydown', (event) => {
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
    byId('count').textContent = `${passing.length} of ${result.hotspots.length}`;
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
