// What the page's tests give it: made-up inputs, and the tool's output for them.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const scratch = mkdtempSync(join(tmpdir(), 'ovannotate-page-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** A new folder that holds these files. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, 'app-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function ovannotate(cwd, ...words) {
  const options = { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 };
  return execFileSync(process.env.OVANNOTATE, words, options);
}

/** The arguments for one of the project's small applications. */
export function corpus(name) {
  const folder = fileURLToPath(new URL(`../../corpora/${name}`, import.meta.url));
  return [`${folder}/report.txt`, '--src', `${folder}/src`];
}

/** The arguments for a made-up run of 10 s on 4 threads. A row is [name, percent, slowest, module]. */
export function madeUp(sources, rows) {
  const header =
    'Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t' +
    'Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0';
  const lines = rows.map(
    ([name, percent, slowest, module = name.includes('Loop ') ? '' : 'exec']) =>
      [name, module, percent, slowest, percent / 10, 4].join('\t'),
  );
  const folder = folderWith({ ...sources, 'report.txt': [header, ...lines, ''].join('\n') });
  return [`${folder}/report.txt`, '--src', folder];
}

/** Runs in the report's folder, as a user would. */
export function formatted(words, format) {
  return ovannotate(dirname(words[0]), ...words, '--format', format);
}

export function jsonOf(words) {
  return JSON.parse(formatted(words, 'json'));
}

/** Writes the page, and returns its address. */
export function pageOf(words) {
  const folder = folderWith({ 'index.html': formatted(words, 'html') });
  return pathToFileURL(join(folder, 'index.html')).href;
}

/** A function of five lines, whose loop is on the third and fourth. */
export const kernel = (name) => `void ${name}(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += 1;
}
`;

export const region = `void relax(double *a, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        a[i] += 1;
}
`;

/**
 * The arguments for a made-up experiment folder, in which `region` has all the time. A thread is
 * [process, id, seconds], and `files` are further files of the folder.
 */
export function experiment(threads, files = {}) {
  const header = 'function_id;module;function_name;time_p;time_s;time_s_avg;time_s_max;nb_threads;';
  const table = (...figures) => `${header}\n1;app;relax._omp_fn.0;100;${figures.join(';')};\n`;
  const times = threads.map(([, , seconds]) => seconds);
  const [most, mean] = [Math.max(...times), times.reduce((a, b) => a + b) / times.length];
  const run = 'xp/shared/lprof_npsu_run_0';
  const listed = threads.map((thread) => `node;${thread.join(';')};\n`).join('');
  const folder = folderWith({
    'src/relax.c': region,
    [`${run}/lprof_categorization.csv`]: `Node;Process;Thread;Time (s);\n_ALL;_ALL;_ALL;${most};\n${listed}`,
    [`${run}/lprof_functions.csv`]: table(most, mean, most, times.length),
    ...Object.fromEntries(
      threads.map(([process, id, seconds]) => [
        `${run}/lprof_functions_node_${process}_${id}.csv`,
        table(seconds, 0, 0, ''),
      ]),
    ),
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`xp/${path}`, text])),
  });
  return [`${folder}/xp`, '--src', `${folder}/src`];
}

/** Makes the folder a git repository, with its files committed. */
export function commit(folder) {
  const git = (...words) => execFileSync('git', words, { cwd: folder, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Profiled');
}
