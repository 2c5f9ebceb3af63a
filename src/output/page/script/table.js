// A table that sorts by any column, and draws a long list a page at a time.
import { button, html } from './dom.js';
import { counted } from './format.js';
/** @import { Attributes, Child } from './dom.js' */

const PAGE_ROWS = 100;
const collator = new Intl.Collator('en', { numeric: true });

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} label
 * @property {'rank' | 'name' | 'word' | 'text' | 'figure'} kind figures sort largest first
 * @property {(item: Item) => string | number | null | undefined} key
 * @property {(item: Item) => Child | Child[]} cell
 * @property {string} [note] what the column holds
 * @property {string} [detail] a second line for its heading
 * @property {boolean} [current] it is of the run that is shown
 */

/** @template Item */
export class SortableTable {
  #columns;
  #rowAttributes;
  #headers;
  #body = html('tbody');
  #more = button('', { class: 'more', hidden: 'hidden' }, () => this.#showMore());
  /** By the column with that label, or else by the first. */
  order = { label: '', descending: false };
  /** @type {Item[]} */
  #unsorted = [];
  /**
   * In the order shown, drawn or not.
   * @type {Item[]}
   */
  items = [];

  /**
   * @param {string} label
   * @param {Column<Item>[]} columns
   * @param {(item: Item) => Attributes} [rowAttributes]
   */
  constructor(label, columns, rowAttributes = () => ({})) {
    this.#columns = columns;
    this.#rowAttributes = rowAttributes;
    this.#headers = columns.map((column) =>
      html(
        'th',
        { scope: 'col', class: column.kind, 'aria-current': column.current && 'true' },
        button(column.label, { title: column.note }, () => this.#sortBy(column)),
        column.detail && html('small', {}, column.detail),
      ),
    );
    const head = html('thead', {}, html('tr', {}, this.#headers));
    const table = html('table', { class: 'list', 'aria-label': label }, head, this.#body);
    this.element = html('div', {}, table, this.#more);
    /** Called when rows have been drawn anew. */
    this.onDraw = () => {};
  }

  /** @param {Item[]} items */
  show(items) {
    const found = this.#columns.findIndex(({ label }) => label === this.order.label);
    if (found < 0) this.order = { label: this.#columns[0].label, descending: false };
    const [column, { descending }] = [Math.max(found, 0), this.order];
    const keyed = items.map((item) => ({ item, key: this.#columns[column].key(item) }));
    keyed.sort((a, b) => compareKeys(a.key, b.key, descending));
    this.#unsorted = items;
    this.items = keyed.map(({ item }) => item);
    this.#headers.forEach((header) => header.removeAttribute('aria-sort'));
    this.#headers[column].setAttribute('aria-sort', descending ? 'descending' : 'ascending');
    this.#body.replaceChildren();
    this.#drawUpTo(PAGE_ROWS);
    this.onDraw();
  }

  /**
   * A second call with the same column turns the order round.
   * @param {Column<Item>} column
   */
  #sortBy({ label, kind }) {
    const again = label === this.order.label;
    this.order = { label, descending: again ? !this.order.descending : kind === 'figure' };
    this.show(this.#unsorted);
  }

  /**
   * The item's row if it has been drawn.
   * @param {Item} item
   */
  rowOf(item) {
    return this.#body.rows.item(this.items.indexOf(item));
  }

  /**
   * Draws the pages up to the item's.
   * @param {Item} item
   */
  reach(item) {
    this.#drawUpTo(Math.ceil((this.items.indexOf(item) + 1) / PAGE_ROWS) * PAGE_ROWS);
  }

  #showMore() {
    const drawn = this.#body.rows.length;
    this.#drawUpTo(drawn + PAGE_ROWS);
    this.onDraw();
    // The button has moved far away, or gone.
    const first = this.#body.rows[drawn];
    first.tabIndex = -1;
    (first.querySelector('a') ?? first).focus();
  }

  /** @param {number} count */
  #drawUpTo(count) {
    for (const item of this.items.slice(this.#body.rows.length, count)) {
      const cells = this.#columns.map(({ kind, cell }) =>
        kind === 'name'
          ? html('th', { scope: 'row', class: kind }, cell(item))
          : html('td', { class: kind }, cell(item)),
      );
      this.#body.append(html('tr', this.#rowAttributes(item), cells));
    }
    const left = this.items.length - this.#body.rows.length;
    this.#more.hidden = left === 0;
    this.#more.textContent = `Show more (${counted(left, 'row')} left)`;
  }
}

/**
 * A missing figure comes last in either direction.
 * @param {string | number | null | undefined} a
 * @param {string | number | null | undefined} b
 * @param {boolean} descending
 */
function compareKeys(a, b, descending) {
  const [lacksA, lacksB] = [a, b].map((key) => Number(key === null || key === undefined));
  if (lacksA || lacksB) return lacksA - lacksB;
  const order = typeof a === 'string' ? collator.compare(a, String(b)) : Number(a) - Number(b);
  return descending ? -order : order;
}
