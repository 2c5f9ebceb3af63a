// The time in libraries, MPI and the OpenMP runtime, and the lines that it is charged to.
import { html, showSection } from './dom.js';
import { baseName, dotted, seconds } from './format.js';
import { PART_NAMES, cautionTag, sectionLink, siteLink } from './labels.js';
import { largest, result } from './model.js';
import { isApplication, rowColumns, rowTable, wordColumn } from './unplaced.js';
/** @import { Caller, Unplaced } from './data.js' */
/** @import { Column } from './table.js' */

/**
 * "about 75%"; nothing for the whole, or when the lines cannot be told apart.
 * @param {Caller} caller
 */
function callerPart({ part, inferred }) {
  return part !== undefined && part < 99 && `${inferred ? 'about ' : ''}${part}%`;
}

/** @param {Caller} caller */
function callerItem(caller) {
  const { site, path, line, near, inferred } = caller;
  const place = `${baseName(path)}:${line}`;
  const part = callerPart(caller);
  return html(
    'li',
    { title: `${path}:${line}` },
    near && 'near ',
    site ? siteLink(site, {}, `${place} in #${site.rank}`) : place,
    part && ` (${part})`,
    inferred && [' ', cautionTag('inferred')],
  );
}

/**
 * What stands under a line that is charged with a library's time.
 * @param {Caller} caller
 */
export function callNote(caller) {
  const { title, name, module, seconds: time, estimated, callers } = caller.callee;
  const isOneOfSeveral = caller.part === undefined && callers.length > 1;
  const part = callerPart(caller);
  const words = dotted(
    time !== undefined && `${seconds(time, estimated)} there`,
    part && `${part} of it from this line`,
    isOneOfSeveral && `from this line or ${callers.length > 2 ? 'others' : 'another'}`,
    caller.inferred && 'inferred from the source',
  );
  return html(
    'p',
    { class: 'loop-facts call' },
    caller.near ? 'Leads to ' : 'Calls ',
    sectionLink('libraries', title ?? name),
    module && ` in ${module}`,
    words && `: ${words}`,
  );
}

/** Points to a row that outlasts every hotspot, unless it is only waiting in a runtime. */
export function longerRowNotice() {
  const rows = result.unplaced.filter(({ part }) => part === 'libraries' || part === 'unplaced');
  const most = largest(rows.map((entry) => entry.seconds));
  const longest = rows.find((entry) => entry.seconds === most);
  const { hotspots } = result;
  if (!longest || !hotspots.length || most <= largest(hotspots.map((site) => site.seconds)))
    return null;
  const { title, name, module, estimated } = longest;
  return html(
    'p',
    { class: 'notice' },
    isApplication(longest)
      ? sectionLink('unplaced', 'An unplaced row')
      : sectionLink('libraries', "A library's row"),
    ' takes longer than any hotspot shown: ',
    html('code', {}, title ?? name),
    module && ` in ${module}`,
    `, ${seconds(most, estimated)} on its slowest thread.`,
  );
}

export function showLibraries() {
  const entries = result.unplaced.filter((entry) => !isApplication(entry));
  /** @type {Column<Unplaced>} */
  const callers = {
    label: 'Called from',
    kind: 'text',
    key: (entry) => entry.callers[0]?.path,
    cell: (entry) => html('ul', {}, entry.callers.map(callerItem)),
  };
  /** @type {Column<Unplaced>} */
  const part = {
    ...wordColumn('Counts as', (entry) => PART_NAMES[entry.part]),
    cell: (entry) => [
      html('i', { class: 'swatch', 'data-part': entry.part }),
      PART_NAMES[entry.part],
    ],
  };
  const hasCallers = entries.some((entry) => entry.callers.length);
  const columns = [...rowColumns(), part, ...(hasCallers ? [callers] : [])];
  showSection('libraries', rowTable('Libraries and runtimes', columns, entries));
}
