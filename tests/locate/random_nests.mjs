// usage: node tests/locate/random_nests.mjs OVANNOTATE
// Writes random loop nests with inlined helpers, #if arms and OpenMP directives, compiles them with
// gcc and clang, makes a report from each binary, and fails if an exact place is wrong.
// $NEST_PROGRAMS raises the number of programs, and $NEST_VERBOSE lists the rows that are not right.
//
// The truth does not come from the ranges. Each loop has a store on a line of its own, and a binary
// loop is the outermost source loop whose store it runs. Half the outer loops have no store, so
// that nests are perfect: those are known by the line of the branch that leaves them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';

import { readFunctions } from '../../corpora/tools/functions.mjs';
import { seeded } from '../../corpora/tools/random.mjs';

const PROGRAMS = Number(process.env.NEST_PROGRAMS ?? 2);
const FUNCTIONS = 10;
const BUILDS = ['gcc -O2', 'gcc -O3 -march=x86-64-v3', 'clang -O2', 'clang -O3 -march=x86-64-v3'];
const DIRECTIVES = ['parallel for', 'parallel for schedule(dynamic)', 'parallel'];

// A program is two lists of lines, the helpers and the rest. A line is its text, with the loop whose
// header or store it is.
class Program {
  helpers = [];
  names = 0;

  constructor(random) {
    this.random = random;
    const functions = Array.from({ length: FUNCTIONS }, (_, index) => this.function(index));
    const accessor = ['static inline double twice(double x)', '{', 'return 2 * x + 1;', '}'];
    this.lines = [...accessor, ...this.helpers, ...functions.flat(), 'int main(void) { return 0; }'];
  }

  function(index) {
    const scope = { depth: 0, counters: ['0'] };
    const body = [...this.loop(scope), ...(this.random.chance(0.4) ? this.loop(scope) : [])];
    return [`void f${index}(int n, int m, double *a, const double *b)`, '{', ...body, '}', ''];
  }

  // What stands where an inner loop can: a loop, one in each arm of an #if, or a call to one.
  inner(scope) {
    if (this.random.chance(0.15))
      return ['#ifdef FAST', ...this.loop(scope), '#else', ...this.loop(scope), '#endif'];
    if (this.random.chance(0.75)) return this.loop(scope);
    const name = `helper${this.names++}`;
    const body = this.loop({ ...scope, counters: ['k'], inHelper: true });
    const header = `void ${name}(int n, int m, double *a, const double *b, int k)`;
    this.helpers.push(`static inline __attribute__((always_inline)) ${header}`, '{', ...body, '}');
    return [`${name}(n, m, a, b, ${scope.counters.at(-1)});`];
  }

  loop(scope) {
    const { random } = this;
    const id = this.names++;
    const counter = `i${id}`;
    const opens = !scope.region && !scope.inHelper && random.chance(0.35);
    const directive = opens && { text: `#pragma omp ${random.pick(DIRECTIVES)}` };
    const loop = { parent: scope.loop, region: scope.region || directive };
    const within = { ...scope, ...loop, loop, depth: scope.depth + 1 };
    within.counters = [...scope.counters, counter];
    const inners = scope.depth < 3 ? random.pick([0, 1, 1, 1, 2]) : 0;
    const bound = !inners && random.chance(0.2) ? random.pick([3, 100]) : random.pick(['n', 'm']);
    loop.header = { text: `for (int ${counter} = 0; ${counter} < ${bound}; ${counter}++) {`, loop };

    const read = `b[${counter} + ${random.pick(scope.counters)} * m + ${id}]`;
    const value = random.chance(0.3) ? `twice(${read})` : `${read} * ${id + 3}`;
    const store = { text: `a[${counter} + ${scope.counters.at(-1)} * n] += ${value};`, loop };
    store.isStore = true;
    const parts = Array.from({ length: inners }, () => this.inner(within));
    if (!inners || opens || random.chance(0.5)) parts.splice(random.below(inners + 1), 0, [store]);
    return [...(directive ? [directive] : []), loop.header, ...parts.flat(), '}'];
  }

  write(path) {
    this.lines.forEach((line, index) => typeof line === 'object' && (line.number = index + 1));
    writeFileSync(path, this.lines.map((line) => `${line.text ?? line}\n`).join(''));
  }
}

const depthOf = (loop) => (loop ? 1 + depthOf(loop.parent) : 0);

// The source loop that a binary loop stands for, or undefined if it shows no sign of one.
function sourceLoop(program, { instructions, exits }) {
  const outermost = (found, isStore) =>
    found
      .map((each) => program.lines[each.line - 1])
      .filter((line) => line?.loop && Boolean(line.isStore) === isStore)
      .map((line) => line.loop)
      .sort((a, b) => depthOf(a) - depthOf(b))[0];
  const byStore = outermost(instructions.filter((each) => each.writesMemory), true);
  const byExit = outermost(exits, false);
  let above = byStore?.parent;
  while (above && above !== byExit) above = above.parent;
  return above ?? byStore;
}

// The report's rows, each with the lines at which it may be placed.
function rowsOf(program, binary) {
  const loopRows = (loop) => [
    {
      name: `Loop ${count++} - ${loop.range} - exec${loop.scattered ? ' [...]' : ''}`,
      marker: loop.children.length ? '►' : '○',
      loops: [sourceLoop(program, loop)].filter(Boolean),
    },
    ...loop.children.flatMap(loopRows),
  ];
  let count = 0;
  return readFunctions(binary)
    .filter(({ name, loops }) => loops.length && /^f\d|omp_outlined/.test(name))
    .flatMap(({ name, loops }) => {
      const rows = loops.flatMap(loopRows);
      for (const row of rows) row.lines = row.loops.map((loop) => loop.header.number);
      const regions = rows.flatMap((row) => row.loops.map((loop) => loop.region.number));
      const own = program.lines.findIndex((line) => `${line}`.startsWith(`void ${name}(`)) + 1;
      return [{ name, marker: '►', module: 'exec', lines: own ? [own] : regions }, ...rows];
    });
}

function check(folder, program, build, tally) {
  const [compiler, ...flags] = build.split(' ');
  const binary = join(folder, 'exec');
  execFileSync(compiler, [...flags, '-g', '-fopenmp', 'nests.c', '-o', binary], { cwd: folder });
  const rows = rowsOf(program, binary);
  const table = rows.map((row) => `${row.marker}${row.name}\t${row.module ?? ''}\t0.1\n`);
  writeFileSync(join(folder, 'report.txt'), `Name\tModule\tCoverage (%)\n${table.join('')}`);
  const words = ['report.txt', '--all', '--no-hints', '--format', 'json'];
  const options = { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 30 };
  const { sites, unplaced } = JSON.parse(execFileSync(resolve(process.argv[2]), words, options));
  const outcomes = [
    ...sites.flatMap((site) => site.rows.map((row) => [row, site])),
    ...unplaced.map(({ row, detail }) => [row, { evidence: detail }]),
  ];
  for (const [{ index }, site] of outcomes) {
    const { name, marker, lines } = rows[index];
    if (!lines.length) continue;
    const verdict = lines.includes(site.line) ? 'right' : 'wrong';
    const outcome = site.line ? `${verdict} ${site.confidence}` : 'unplaced';
    tally[outcome] = (tally[outcome] ?? 0) + 1;
    if (outcome === 'wrong exact' || (process.env.NEST_VERBOSE && !outcome.startsWith('right')))
      console.log(`${outcome}: ${folder}, ${build}: ${marker}${name} is ${lines[0]}, not ${site.line}: ${site.evidence}`);
  }
}

const tally = {};
for (let seed = 1; seed <= PROGRAMS; seed++) {
  const folder = mkdtempSync(join(tmpdir(), `nests-${seed}-`));
  const program = new Program(seeded(seed));
  const wrongBefore = tally['wrong exact'];
  program.write(join(folder, 'nests.c'));
  for (const build of BUILDS) check(folder, program, seed % 2 ? build : `${build} -DFAST`, tally);
  if (tally['wrong exact'] === wrongBefore && !process.env.NEST_VERBOSE) rmSync(folder, { recursive: true });
}
console.log(tally);
// Placing nothing, or nothing exactly, would be no way to pass.
const rows = Object.values(tally).reduce((sum, count) => sum + count);
process.exitCode = !tally['wrong exact'] && tally['right exact'] > 0.6 * rows ? 0 : 1;
