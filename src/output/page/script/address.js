// What follows the `#` in the page's address: #FINGERPRINT&run=NAME&at=SECTION, each part optional.
import { data, runOf, storedResult } from './model.js';
/** @import { StoredResult } from './data.js' */

/** @typedef {{ site?: string, run?: string, section?: string }} Address */

/** @returns {Address} */
export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const bare = [...parts.keys()].find((key) => key !== 'run' && key !== 'at');
  const run = parts.get('run') ?? undefined;
  // A section's id alone is a link to it too.
  if (bare && document.getElementById(bare)) return { run, section: bare };
  return { site: bare, run, section: parts.get('at') ?? undefined };
}

/**
 * The result that the address means; undefined for a run that the page lacks.
 * @param {Address} address
 */
export function resultAt({ run }) {
  if (run === undefined) return data.results[0];
  return data.results.find((stored) => !stored.mixed && runOf(stored).name === run);
}

/**
 * @param {Omit<Address, 'run'>} place
 * @param {StoredResult} [stored] by default the one that is shown
 */
export function addressOf({ site, section }, stored = storedResult) {
  const run = stored !== data.results[0] && `run=${encodeURIComponent(runOf(stored).name)}`;
  return `#${[site, run, section && `at=${section}`].filter(Boolean).join('&')}`;
}
