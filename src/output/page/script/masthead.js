// The top of the page: what was profiled, the links to the sections, and the choice of the run.
import { byId, html } from './dom.js';
import { baseName, counted, dotted, seconds } from './format.js';
import { sectionLink } from './labels.js';
import { data, result, runOf, storedResult } from './model.js';
/** @import { Run, StoredResult } from './data.js' */

/** @param {Run} run */
export function runFacts(run) {
  return dotted(
    run.seconds !== undefined && seconds(run.seconds),
    run.threads && counted(run.threads, 'thread'),
    (run.processes ?? 0) > 1 && counted(run.processes ?? 0, 'process', 'processes'),
  );
}

/** Without their folders, unless those tell them apart. */
function reportNames() {
  const paths = data.reports.map((path) => (path === '-' ? 'standard input' : path));
  const names = paths.map(baseName);
  return new Set(names).size === names.length ? names : paths;
}

function shownRuns() {
  const run = runOf(result);
  if (data.runs.length === 1) return runFacts(run);
  return dotted(
    `${data.runs.length} runs`,
    result.mixed ? 'each hotspot in its slowest' : `showing ${run.name}: ${runFacts(run)}`,
    data.results.length === 1 && 'too much data to switch runs here, so use --run',
  );
}

/** In the order of the runs, after the one that mixes them. */
const runChoices = [...data.results].sort(
  (a, b) => (a.mixed ? -1 : a.run) - (b.mixed ? -1 : b.run),
);
const runControl = /** @type {HTMLSelectElement} */ (byId('run'));

/** @param {(stored: StoredResult) => void} onChoice */
export function setUpMasthead(onChoice) {
  document.title = `${data.name} hotspots`;
  byId('title').textContent = `Hotspots of ${data.name}`;
  const profilers = new Set(data.runs.map((run) => (run.sampled ? 'Linux perf' : 'MAQAO')));
  const inputs = [...profilers].join(' and ');
  byId('footer').textContent = `Written by ovannotate ${data.version}. Profiled with ${inputs}.`;
  for (const stored of runChoices) {
    const label = stored.mixed ? 'Slowest for each hotspot' : runOf(stored).name;
    runControl.append(html('option', {}, label));
  }
  byId('run-choice').hidden = runChoices.length === 1;
  runControl.addEventListener('change', () => onChoice(runChoices[runControl.selectedIndex]));
}

/** It comes after the sections, as it links to those that are shown. */
export function showMasthead() {
  byId('subtitle').textContent = dotted(reportNames().join(', '), shownRuns());
  runControl.selectedIndex = runChoices.indexOf(storedResult);
  const sections = [...document.querySelectorAll('section[data-contents]:not([hidden])')];
  byId('contents').replaceChildren(
    ...sections.map((section) => sectionLink(section.id, section.getAttribute('data-contents'))),
  );
}
