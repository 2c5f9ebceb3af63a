// The findings, the bars and curves, the marks and the unplaced rows.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { corpus, folderWith, jsonOf, madeUp, navigate, open, pageOf } from './support.js';
import { text, texts } from './support.js';

const region = `void relax(double *a, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        a[i] += 1;
}
`;
const mixed = madeUp({ 'relax.c': region }, [
  ['○relax._omp_fn.0', 50, 6],
  ['○gomp_barrier_wait', 25, 4, 'libgomp.so.1'],
  ['○missing', 15, 1.5],
]);

test('the top has every whole-run finding, and the largest gain first', async () => {
  const { hints, sites } = jsonOf(corpus('sparse'));
  const page = await open(pageOf(corpus('sparse')));
  const titles = await texts(page, '#start h3');
  assert.ok(hints.length > 0 && hints.every(({ brief }) => titles.includes(`Whole run: ${brief}`)));
  const gains = [...hints, ...sites.flatMap((site) => site.hints)].map((hint) => hint.gain_seconds);
  assert.equal(parseFloat((await texts(page, '#start .gain'))[0]), Math.max(...gains));
  await navigate(page, () => page.locator('#start a', { hasText: 'matrix_from_mesh' }).click());
  assert.match(await text(page, '#detail h3'), /matrix_from_mesh/);
});

test('the bar accounts for all the time', async () => {
  const page = await open(pageOf(mixed));
  const segments = await page
    .locator('.time-bar > *')
    .evaluateAll((all) => all.map(({ title, style }) => [title, style.width]));
  assert.deepEqual(segments, [
    ['#1 relax: 50.0%', '50%'],
    ['OpenMP runtime: 25.0%', '25%'],
    ['Not placed: 15.0%', '15%'],
    ['Not in the report: 10.0%', '10%'],
  ]);
});

test('a mean that the report only bounds is shown as a bound', async () => {
  const page = await open(pageOf(mixed));
  assert.deepEqual(await texts(page, '.threads .figure'), ['6.00 s', '≤5.00 s']);
  assert.match(await text(page, '.threads p'), /at least 20\.0% over the mean/);
});

test("an experiment folder gives the true mean, and each thread's time", async () => {
  const header = 'function_id;module;function_name;time_p;time_s;time_s_avg;time_s_max;nb_threads;';
  const table = (figures) => `${header}\n1;app;relax._omp_fn.0;${figures};\n`;
  const run = 'xp/shared/lprof_npsu_run_0/lprof_functions';
  const folder = folderWith({
    'xp/shared/lprof_npsu_run_0/lprof_categorization.csv':
      'Node;Process;Thread;Time (s);\n_ALL;_ALL;_ALL;8;\nnode;7;7;8;\nnode;7;8;4;\n',
    'src/relax.c': region,
    [`${run}.csv`]: table('100;8;6;8;2'),
    [`${run}_node_7_7.csv`]: table('100;8;0;0;'),
    [`${run}_node_7_8.csv`]: table('100;4;0;0;'),
  });
  const page = await open(pageOf([`${folder}/xp`, '--src', `${folder}/src`]));
  assert.deepEqual(await texts(page, '.threads .figure'), ['8.00 s', '6.00 s']);
  const chart = page.getByRole('img', { name: /Each of 2 threads, from 4\.00.s to 8\.00.s/ });
  assert.match(await chart.locator('.columns').getAttribute('d'), /^M0 0v-1h.*M1 0v-0\.5h/);
});

test('a report without times gives only the share of CPU time', async () => {
  const report = 'Name\tModule\tCoverage run_0 (%)\n○relax._omp_fn.0\texec\t80\n';
  const folder = folderWith({ 'relax.c': region, 'report.txt': report });
  const page = await open(pageOf([`${folder}/report.txt`]));
  assert.deepEqual(await texts(page, '.facts div > *'), ['Of CPU time', '80.0%']);
});

test('a scalability report has a curve for the run and for each hotspot', async () => {
  const { runs, sites } = jsonOf(corpus('stencil'));
  const page = await open(pageOf(corpus('stencil')));
  const hotspots = sites.filter(({ parent }) => parent === null);
  assert.equal(await page.locator('#scaling .curve').count(), 1 + hotspots.length);
  assert.equal(await page.locator('#detail .curve circle').count(), runs.length);
  const [first, last] = [runs[0], runs.at(-1)].map(({ name }) => sites[0].runs[name].seconds);
  assert.ok(Math.abs(parseFloat(await text(page, '#detail .scaling b')) - first / last) <= 0.05);
});

test('a comparison has its runs side by side, and no curves', async () => {
  const page = await open(pageOf(corpus('heat')));
  assert.deepEqual((await texts(page, '#runs thead th')).slice(2), ['gcc_O2', 'gcc_O3', 'Spread']);
  const figures = await texts(page, '#runs tbody tr:first-child td.figure');
  assert.deepEqual(figures, ['12.37 s', '5.24 s', '2.36×']);
  assert.equal(await page.locator('.time-bar').count(), 2);
  assert.equal(await page.locator('.curve').count(), 0);
});

test('an inferred place is marked, with its evidence', async () => {
  const site = jsonOf(corpus('forall')).sites.find(({ confidence }) => confidence === 'inferred');
  const page = await open(`${pageOf(corpus('forall'))}#${site.fingerprint}`);
  assert.equal(await text(page, '#ranking .chosen .caution'), 'inferred');
  assert.ok((await text(page, '#detail header .note')).includes(site.evidence));
});

test('code that changed since the run is marked', async () => {
  const words = madeUp({ 'relax.c': region }, [['○relax._omp_fn.0', 90, 9]]);
  const git = (...rest) => execFileSync('git', rest, { cwd: words[2], stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Profiled');
  writeFileSync(`${words[2]}/relax.c`, region.replace('+= 1', '+= 2'));
  const page = await open(pageOf([...words, '--profiled-at', 'HEAD']));
  assert.equal(await text(page, '#ranking .caution'), 'edited');
  assert.match(await text(page, '#detail header .note'), /changed since the run/);
});

test('a library row that outlasts every hotspot is named at the top', async () => {
  const rows = [
    ['○relax', 80, 2],
    ['○random', 15, 7, 'libc.so.6'],
  ];
  const page = await open(pageOf(madeUp({ 'relax.c': region }, rows)));
  assert.match(await text(page, '#time .notice'), /: random in libc\.so\.6, 7\.00 s/);
  assert.deepEqual(await texts(await open(pageOf(mixed)), '#time .notice'), []);
});

test('a reason that rows share is given once', async () => {
  const rows = [
    ['○relax', 40, 4],
    ['○.omp_outlined..7', 30, 3],
    ['○.omp_outlined..9', 20, 2],
  ];
  const words = madeUp({ 'relax.c': region }, rows);
  const [{ detail }] = jsonOf(words).unplaced;
  const page = await open(pageOf(words));
  assert.equal(await text(page, '#unplaced .reason'), `nameless ${detail}`);
  assert.deepEqual(await texts(page, '#unplaced td .tag'), ['nameless', 'nameless']);
  assert.equal((await text(page, '#unplaced')).split(detail).length, 2);
});

test('unplaced rows have their reasons, and the application comes first', async () => {
  const page = await open(pageOf(mixed));
  assert.deepEqual(await texts(page, '#unplaced code.name'), ['missing', 'gomp_barrier_wait']);
  assert.deepEqual(await texts(page, '#unplaced .tag'), ['not-found', 'runtime']);
  assert.deepEqual(await texts(page, '#unplaced td.figure'), [
    '1.50 s',
    '15.0%',
    '4.00 s',
    '25.0%',
  ]);
  const { detail } = jsonOf(mixed).unplaced.find(({ reason }) => reason === 'not-found');
  assert.ok((await texts(page, '#unplaced td.text'))[0].includes(detail));
});
