// Making elements. Strings become text nodes, so nothing from a report or a source is ever parsed.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | false | null | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} parent
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(parent, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0) parent.setAttribute(name, String(value));
  }
  for (const child of children.flat()) {
    if (child) parent.append(child);
  }
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * An element of page.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces what follows the heading of one of page.html's sections. An empty one is hidden.
 * @param {string} id
 * @param {Child[]} children
 */
export function showSection(id, ...children) {
  const section = byId(id);
  section.replaceChildren(section.children[0]);
  fill(section, {}, children).hidden = !children.some(Boolean);
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {() => void} action
 */
export function button(label, attributes, action) {
  const element = html('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', action);
  return element;
}

/**
 * Sets the width through the style object, as the page's policy forbids style attributes.
 * @param {HTMLElement} element
 * @param {number} fraction of its parent's
 */
export function sized(element, fraction) {
  element.style.width = `${100 * Math.min(fraction || 0, 1)}%`;
  return element;
}
