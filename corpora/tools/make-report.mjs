// usage: node corpora/tools/make-report.mjs CORPUS...
// Builds each corpus as its recipe.json says, and rewrites its report.txt.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';

import { readFunctions } from './functions.mjs';
import { TABLES } from './tables.mjs';
import { figures, loopShares, sum, threadSeconds } from './timings.mjs';

/** @typedef {import('./functions.mjs').BinaryFunction} BinaryFunction */
/** @typedef {import('./functions.mjs').Loop} Loop */
/** @typedef {import('./tables.mjs').Row} Row */
/** @typedef {import('./timings.mjs').Cost} Cost */
/**
 * @typedef {{table: string, sources: string[], builds: string[], runs: import('./tables.mjs').Run[],
 *   costs: Cost[], waits: {name: string, module: string, share: number}[]}} Recipe
 */
/** @typedef {{functions: BinaryFunction[], options: string}} Build */

/** @type {(corpus: string, command: string, sources: string[]) => Build} */
function build(corpus, command, sources) {
  const folder = mkdtempSync(join(tmpdir(), 'corpus-'));
  try {
    const [compiler, ...flags] = command.split(' ');
    const paths = sources.map((source) => resolve(corpus, 'src', source));
    execFileSync(compiler, [...flags, ...paths, '-lm', '-o', 'exec'], { cwd: folder });
    const binary = join(folder, 'exec');
    const info = execFileSync('readelf', ['-wi', '--dwarf-depth=1', binary], { encoding: 'utf8' });
    const producer = /DW_AT_producer *: (?:\(.*?\): )?(.*)/.exec(info)?.[1] ?? '';
    // gcc records its flags by itself.
    const options = producer.startsWith('GNU') ? producer : `${producer} ${command}`;
    return { functions: readFunctions(binary), options };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @type {(cost: Cost, functions: BinaryFunction[]) => BinaryFunction} */
function functionOf(cost, functions) {
  const pattern = new RegExp(cost.name);
  const found = functions.filter((f) => pattern.test(f.name) && f.unit === (cost.unit ?? f.unit));
  if (found.length !== 1) throw new Error(`${found.length} functions match ${cost.name}`);
  return found[0];
}

/** @type {(recipe: Recipe, builds: Build[]) => Row[]} */
function makeRows({ runs, costs, waits }, [{ functions, options }]) {
  // By cost, run and thread. A run lasts as long as the slowest threads of all its functions.
  const work = costs.map((cost) => runs.map((run) => threadSeconds(cost, run.build, run.threads)));
  const lengths = runs.map((_, run) => sum(work.map((each) => Math.max(...each[run]))));
  const idle = work[0].map((threads, run) =>
    threads.map((_, thread) => lengths[run] - sum(work.map((each) => each[run][thread]))),
  );
  /** @type {(seconds: number[][], share: number) => import('./timings.mjs').Figures[]} */
  const figuresOf = (seconds, share) =>
    seconds.map((threads, run) => figures(threads.map((each) => each * share), lengths[run]));

  let loopCount = 0;
  const groups = costs.map((cost, index) => {
    const { name, address, loops } = functionOf(cost, functions);
    const shares = loopShares(loops);
    /** @type {(loop: Loop) => Row[]} */
    const loopRows = (loop) => [
      {
        name: `Loop ${loopCount++} - ${loop.range} - exec${loop.scattered ? ' [...]' : ''}`,
        parent: loop.children.length > 0,
        figures: figuresOf(work[index], shares.get(loop) ?? 0),
      },
      ...loop.children.flatMap(loopRows),
    ];
    const shared = functions.filter((other) => other.name === name).length > 1;
    const row = {
      name: shared ? `${name}#0x${address.toString(16)}` : name,
      parent: loops.length > 0,
      figures: figuresOf(work[index], 1),
    };
    return [{ ...row, module: 'exec', category: 'Exe', options }, ...loops.flatMap(loopRows)];
  });
  for (const { name, module, share } of waits)
    groups.push([{ name, module, category: 'OMP', parent: false, figures: figuresOf(idle, share) }]);
  return groups.sort(([a], [b]) => b.figures[0].coverage - a.figures[0].coverage).flat();
}

for (const corpus of process.argv.slice(2)) {
  /** @type {Recipe} */
  const recipe = JSON.parse(readFileSync(join(corpus, 'recipe.json'), 'utf8'));
  const builds = recipe.builds.map((command) => build(corpus, command, recipe.sources));
  // One row stands for a function in every build, so each must have it.
  for (const { functions } of builds) for (const cost of recipe.costs) functionOf(cost, functions);
  const lines = TABLES[recipe.table](makeRows(recipe, builds), recipe.runs);
  writeFileSync(join(corpus, 'report.txt'), `${lines.join('\n')}\n`);
}
