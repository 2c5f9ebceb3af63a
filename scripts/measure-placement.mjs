#!/usr/bin/env node
// Edits a copy of a tree after the fact, and counts the rows of a report that are then placed
// rightly, not at all, or wrongly. The truth is each row's place in the unedited tree, carried
// through the edit. Each round edits every file that has a site, in one of the ways of EDITS.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import process from 'node:process';
import { parseArgs } from 'node:util';

import { seeded } from '../corpora/tools/random.mjs';

const USAGE = `usage: scripts/measure-placement.mjs [OPTION...] REPORT TREE
  --git          commit the unedited copy, so that the profiled text can be found
  --keep-times   give the edited files their old times, so that nothing shows the edit
  --rounds N     for each kind of edit (default 5)
  --seed N       (default 1)
  --bin PATH     (default build/ovannotate)
  --verbose      list the wrong rows`;

/** @typedef {import('../corpora/tools/random.mjs').Random} Random */
/** @typedef {{kind: string, path: string, line: number, end_line: number, confidence: string}} Site */
/** @typedef {{text: string, was: number}} Line `was` is its number before the edit, or 0. */
/** @typedef {{lines: Line[], loops: Site[], sites: Site[], fortran: boolean, random: Random}} Source */

const MOST_LINES = 30;
const DIRECTIVE = /^\s*(#\s*pragma|[!c*]\$omp)/i;
const CONDITIONAL = /^\s*#\s*(if|el|endif)/;

/** @type {(source: Source, line: Line) => boolean} */
const isRemark = ({ fortran }, { text }) =>
  (fortran ? /^\s*(!(?!\$).*)?$/ : /^\s*(\/\/.*|\/\*((?!\*\/).)*\*\/\s*)?$/).test(text);

/**
 * Whether a statement can stand before the line of that index.
 * @type {(source: Source, index: number) => boolean}
 */
function startsStatement(source, index) {
  const before = source.lines
    .slice(0, index)
    .findLast((line) => !isRemark(source, line) && !CONDITIONAL.test(line.text));
  if (!before || DIRECTIVE.test(before.text) || /^\s*(else|\{|#)/.test(source.lines[index].text)) return false;
  if (source.fortran) return !/&\s*$/.test(before.text);
  return /[;{}]\s*(\/[/*].*)?$/.test(before.text) && !/^\s*for\b[^)]*$/.test(before.text);
}

/**
 * The index of a loop's first line, with its directives, and of the line after it.
 * @type {(source: Source, loop: Site) => [number, number]}
 */
function extentOf({ lines }, loop) {
  let start = loop.line - 1;
  let open = 0;
  for (let index = start - 1; index >= 0; index--) {
    const { text } = lines[index];
    const continued = index > 0 && /\\$/.test(lines[index - 1].text);
    if (!continued && !DIRECTIVE.test(text) && !CONDITIONAL.test(text)) break;
    open += Number(/^\s*#\s*endif/.test(text)) - Number(/^\s*#\s*if/.test(text));
    if (open < 0 || /omp\s+end/i.test(text)) break;
    if (open === 0 && !continued) start = index;
  }
  const closed = /^\s*!\$omp\s+end\s+(parallel\s+)?do/i.test(lines[loop.end_line]?.text ?? '');
  return [start, loop.end_line + Number(closed)];
}

/**
 * The extent of a random hot loop that is a statement of its own, or an empty one.
 * @type {(source: Source) => [number, number]}
 */
function pickLoop(source) {
  const extents = source.loops.map((loop) => extentOf(source, loop));
  const whole = extents.filter(([start]) =>
    startsStatement({ ...source, lines: source.lines.with(start, { text: '', was: 0 }) }, start),
  );
  return whole.length ? source.random.pick(whole) : [0, 0];
}

/** @type {(source: Source, index: number, code: string) => void} */
function insert({ lines, fortran, random }, index, code) {
  const texts = [code, '', fortran ? '! added' : '// added'];
  const added = Array.from({ length: 1 + random.below(MOST_LINES) }, () => random.pick(texts));
  lines.splice(index, 0, ...added.map((text) => ({ text, was: 0 })));
}

/** @type {Record<string, (source: Source) => void>} */
const EDITS = {
  'lines inserted at the top': (source) =>
    insert(source, 0, source.fortran ? '! added' : 'extern int added;'),

  'lines inserted among the loops'(source) {
    const site = source.random.pick(source.sites);
    const indices = Array.from({ length: site.end_line - site.line }, (_, each) => site.line + each);
    const allowed = indices.filter((index) => startsStatement(source, index));
    if (allowed.length) insert(source, source.random.pick(allowed), source.fortran ? '      call added' : 'added();');
  },

  'lines deleted above a loop'(source) {
    const { lines, random } = source;
    /** @type {(index: number) => boolean} */
    const removable = (index) =>
      isRemark(source, lines[index]) ||
      (/^[^{}#]*;\s*$/.test(lines[index].text) && !/\b(for|while|do)\b|\*\//.test(lines[index].text) &&
        startsStatement(source, index) && !source.loops.some((loop) => loop.line <= index && index < loop.end_line));
    const limit = random.pick(source.sites).line - 1;
    const starts = [...Array(limit).keys()].filter(removable);
    if (!starts.length) return;
    const [start, most] = [random.pick(starts), 1 + random.below(MOST_LINES)];
    let end = start;
    while (end < limit && end - start < most && removable(end)) end++;
    lines.splice(start, end - start);
  },

  'a hot loop deleted'(source) {
    const [start, end] = pickLoop(source);
    source.lines.splice(start, end - start);
  },

  // The copy follows the loop, and either counts as right.
  'a hot loop duplicated'(source) {
    const [start, end] = pickLoop(source);
    source.lines.splice(end, 0, ...source.lines.slice(start, end));
  },
};

/**
 * Each placed row's site, by the row's index.
 * @type {(binary: string, report: string, tree: string) => Map<number, Site & {name: string}>}
 */
function placeRows(binary, report, tree) {
  const words = [report, '--src', tree, '--all', '--no-hints', '--format', 'json'];
  const { stdout, stderr, error } = spawnSync(binary, words, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (error || (!stdout && !stderr.includes('no row could be placed'))) throw error ?? new Error(stderr);
  // With no row in the tree, the sites are those of the experiment's excerpts.
  /** @type {(Site & {root: string, rows: {index: number, name: string}[]})[]} */
  const all = stdout ? JSON.parse(stdout).sites : [];
  const sites = all.filter((site) => site.root === tree);
  return new Map(sites.flatMap((site) => site.rows.map(({ index, name }) => [index, { ...site, name }])));
}

/** @type {(tree: string, when: Date) => void} */
function commit(tree, when) {
  const date = when.toISOString();
  const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ['-c', 'user.name=measure', '-c', 'user.email=measure@example.org'];
  for (const words of [['init', '-q'], ['add', '-Af'], [...identity, 'commit', '-qm', 'Profiled']])
    execFileSync('git', words, { cwd: tree, env });
}

/**
 * Copies the tree as it was two hours ago, and the report as it was one hour ago.
 * @type {(folder: string, report: string, tree: string, git: boolean) => [string, string, Date]}
 */
function copyInputs(folder, report, tree, git) {
  const [written, profiled] = [2, 1].map((hours) => new Date(Date.now() - hours * 3600e3));
  const copies = [join(folder, basename(report)), join(folder, 'tree')];
  [report, tree].forEach((from, index) => {
    fs.cpSync(from, copies[index], { recursive: true, filter: (path) => basename(path) !== '.git' });
    execFileSync('chmod', ['-R', 'u+w', copies[index]]);
    const time = (index ? written : profiled).toISOString();
    execFileSync('find', [copies[index], '-exec', 'touch', '-h', '-d', time, '{}', '+']);
  });
  if (git) commit(copies[1], written);
  return [copies[0], copies[1], written];
}

/** @type {(tree: string, sites: Site[], random: Random) => Map<string, Source>} */
function readSources(tree, sites, random) {
  return new Map(
    [...new Set(sites.map((site) => site.path))].map((path) => {
      const texts = fs.readFileSync(join(tree, path), 'latin1').split('\n');
      const own = sites.filter((site) => site.path === path);
      const lines = texts.map((text, index) => ({ text, was: index + 1 }));
      const loops = own.filter((site) => site.kind === 'loop');
      return [path, { lines, sites: own, loops, fortran: /\.f[^.]*$/i.test(path), random }];
    }),
  );
}

/** @type {(truth: Site, site: Site | undefined, edited: Map<string, Source>) => string} */
function judge(truth, site, edited) {
  const lines = edited.get(truth.path)?.lines ?? [];
  if (!site) return lines.some((line) => line.was === truth.line) ? 'unplaced' : 'right';
  const was = site.path === truth.path ? lines[site.line - 1].was : 0;
  return was === truth.line ? 'right' : 'wrong';
}

function main() {
  const flag = /** @type {const} */ ({ type: 'boolean' });
  /** @type {(value: string) => {type: 'string', default: string}} */
  const valued = (value) => ({ type: 'string', default: value });
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: { git: flag, 'keep-times': flag, verbose: flag, help: flag, rounds: valued('5'), seed: valued('1'), bin: valued('build/ovannotate') },
  });
  if (options.help || positionals.length !== 2) {
    console.error(USAGE);
    process.exit(options.help ? 0 : 2);
  }
  const folder = fs.mkdtempSync(join(tmpdir(), 'placement-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true }));
  const [report, tree, written] = copyInputs(folder, positionals[0], positionals[1], !!options.git);
  const truths = placeRows(options.bin, report, tree);
  const sources = readSources(tree, [...truths.values()], seeded(Number(options.seed)));

  console.log('| Edit | Rows | Right | Unplaced | Wrong | Wrong and exact |\n|---|---|---|---|---|---|');
  /** @type {Record<string, number>} */
  const total = { rows: 0, right: 0, unplaced: 0, wrong: 0, exact: 0 };
  for (const [name, edit] of Object.entries(EDITS)) {
    /** @type {Record<string, number>} */
    const tally = { rows: 0, right: 0, unplaced: 0, wrong: 0, exact: 0 };
    for (let round = 0; round < Number(options.rounds); round++) {
      const edited = new Map([...sources].map(([path, source]) => [path, { ...source, lines: [...source.lines] }]));
      for (const [path, source] of edited) {
        edit(source);
        fs.writeFileSync(join(tree, path), source.lines.map((line) => line.text).join('\n'), 'latin1');
        if (options['keep-times']) fs.utimesSync(join(tree, path), written, written);
      }
      const places = placeRows(options.bin, report, tree);
      for (const [index, truth] of truths) {
        const site = places.get(index);
        const verdict = judge(truth, site, edited);
        const exact = verdict === 'wrong' && site?.confidence === 'exact';
        for (const key of ['rows', verdict, ...(exact ? ['exact'] : [])])
          for (const counts of [tally, total]) counts[key]++;
        if (site && verdict === 'wrong' && options.verbose) {
          const was = edited.get(site.path)?.lines[site.line - 1].was;
          console.error(`${name}, round ${round}: ${truth.name} of line ${truth.line} is at ${site.path}:${site.line}, once line ${was} (${site.confidence})`);
        }
      }
    }
    console.log(`| ${name} | ${Object.values(tally).join(' | ')} |`);
  }
  console.log(`| all | ${Object.values(total).join(' | ')} |`);
}

main();
