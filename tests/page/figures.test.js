// The findings, the bars, the threads, the marks, and the rows without a place.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  click,
  count,
  each,
  follow,
  heading,
  isVisible,
  open,
  sourceRow,
  text,
  texts,
} from './browser.js';
import {
  commit,
  corpus,
  experiment,
  folderWith,
  formatted,
  jsonOf,
  kernel,
  madeUp,
  pageOf,
  region,
} from './inputs.js';

const mixed = madeUp({ 'relax.c': region }, [
  ['○relax._omp_fn.0', 50, 6],
  ['○gomp_barrier_wait', 20, 4, 'libgomp.so.1'],
  ['○__sched_yield', 5, 1, 'libc.so.6'],
  ['○missing', 15, 1.5],
]);

test('the top has every whole-run finding, and the largest gain first', async () => {
  const { hints, sites } = jsonOf(corpus('sparse'));
  const page = await open(pageOf(corpus('sparse')));
  const titles = await texts(page, '#start h3');
  assert.ok(hints.length > 0 && hints.every(({ brief }) => titles.includes(`Whole run: ${brief}`)));
  const gains = [...hints, ...sites.flatMap((site) => site.hints)].map((hint) => hint.gain_seconds);
  assert.equal(parseFloat((await texts(page, '#start .gain'))[0]), Math.max(...gains));
  await follow(page, '#start h3 a', '#3');
  assert.match(await heading(page), /matrix_from_mesh/);
});

test("a finding's further hotspots are a click away", async () => {
  const names = Array.from({ length: 11 }, (_, index) => `step${index}`);
  const source = names.map((name) => region.replace('relax', name)).join('');
  const rows = names.map((name) => [`○${name}._omp_fn.0`, 6, 0.9]);
  const page = await open(pageOf(madeUp({ 'k.c': source }, rows)));
  const places = '#start .card:first-child .card-places';
  assert.equal(await count(page, `${places} a`), 8);
  await click(page, `${places} button`, 'and 3 more');
  assert.equal(await text(page, ':focus'), '#9');
  await follow(page, `${places} a`, '#11');
  assert.equal(await heading(page), '#11 Parallel region in step10');
});

test('the bar accounts for all the time, and the table puts each row where the bar does', async () => {
  const page = await open(pageOf(mixed));
  assert.deepEqual(await each(page, '.time-bar > *', ({ title, style }) => [title, style.width]), [
    ['#1 relax: 50.0%', '50%'],
    ['OpenMP runtime: 25.0%', '25%'],
    ['Not placed: 15.0%', '15%'],
    ['Not in the report: 10.0%', '10%'],
  ]);
  assert.deepEqual(await texts(page, '#libraries code'), ['gomp_barrier_wait', '__sched_yield']);
  assert.deepEqual(await texts(page, '#libraries td.word'), ['OpenMP runtime', 'OpenMP runtime']);
});

test('figures are rounded once, as on the terminal', async () => {
  // 32.649 must not get to 32.7 by way of 32.65, and printf rounds a half to the even digit.
  const words = madeUp({ 'k.c': kernel('relax') + kernel('copy') }, [
    ['○relax', 32.649, 4.125],
    ['○copy', 12.25, 1.6251],
  ]);
  const terminal = formatted(words, 'terminal');
  const page = await open(pageOf(words));
  const ranked = await texts(page, '#ranking td:is(:nth-child(3), :nth-child(4))');
  assert.deepEqual(ranked, ['4.12 s', '32.6%', '1.63 s', '12.2%']);
  const facts = (await texts(page, '.facts dd')).slice(0, 3);
  assert.deepEqual([facts[0], facts[2]], ranked.slice(0, 2));
  assert.ok((await text(page, `${sourceRow(1)} a`)).endsWith(`${facts[0]} ${facts[1]}`));
  for (const figure of [...ranked, ...facts]) assert.ok(terminal.includes(figure), figure);
});

test('a mean that the report only bounds is shown as a bound', async () => {
  const page = await open(pageOf(mixed));
  assert.deepEqual(await texts(page, '.threads .figure'), ['6.00 s', '≤5.00 s']);
  assert.match(await text(page, '.threads p'), /at least 20\.0% over the mean/);
});

test('each thread has its id and its time, the main thread first', async () => {
  // Ids wrap around, so a main thread's need not be the lowest.
  const words = experiment([
    [900, 1000, 8],
    [900, 12, 6],
    [900, 900, 4],
  ]);
  const page = await open(pageOf(words));
  assert.deepEqual(await texts(page, '.threads .figure'), ['8.00 s', '6.00 s']);
  const bars = (await texts(page, '.each-thread .bar-rows > :not(.meter)')).join();
  assert.equal(bars, '900 (main),4.00 s,12,6.00 s,1000,8.00 s');
  assert.match(await text(page, '.each-thread p'), /slowest is 1000 .* fastest 900 \(main\)/);
});

test('many threads are columns by process, which unfold into a list', async () => {
  const threads = Array.from({ length: 20 }, (_, index) => [
    index < 10 ? 20 : 10,
    29 - index,
    1 + index,
  ]);
  const page = await open(pageOf(experiment(threads)));
  const titles = await texts(page, '.thread-columns title');
  assert.deepEqual(
    [titles[0], titles[1], titles[10]],
    ['10 (main): 20.00 s', '10/11: 19.00 s', '20 (main): 10.00 s'],
  );
  assert.equal(await isVisible(page, '.each-thread .bar-rows'), false);
  await click(page, '.each-thread summary');
  assert.equal(await isVisible(page, '.each-thread .bar-rows'), true);
});

test('a report without times gives only the share of CPU time', async () => {
  const report = 'Name\tModule\tCoverage run_0 (%)\n○relax._omp_fn.0\texec\t80\n';
  const folder = folderWith({ 'relax.c': region, 'report.txt': report });
  const page = await open(pageOf([`${folder}/report.txt`]));
  assert.deepEqual(await texts(page, '.facts div > *'), ['Of CPU time', '80.0%']);
});

test('an inferred place is marked, with its evidence', async () => {
  const site = jsonOf(corpus('forall')).sites.find(({ confidence }) => confidence === 'inferred');
  const page = await open(`${pageOf(corpus('forall'))}#${site.fingerprint}`);
  assert.equal(await text(page, '#ranking .chosen .caution'), 'inferred');
  assert.ok((await text(page, '#detail header .note')).includes(site.evidence));
});

test('code that changed since the run is marked, once', async () => {
  const words = madeUp({ 'relax.c': region }, [
    ['►relax._omp_fn.0+', 90, 9],
    ['○Loop 1 - relax.c:4-5 - exec', 90, 9],
  ]);
  commit(words[2]);
  writeFileSync(`${words[2]}/relax.c`, region.replace('+= 1', '+= 2'));
  const page = await open(pageOf([...words, '--profiled-at', 'HEAD']));
  assert.equal(await text(page, '#ranking .caution'), 'edited');
  assert.match(await text(page, '#detail .note.caution'), /changed since the run/);
});

test("a library's row leads to the line that calls it, and back", async () => {
  const source = kernel('relax').replace('+= 1', '= pow(a[i], 1.7)');
  const rows = [
    ['►relax+', 20, 2],
    ['○Loop 1 - k.c:3-4 - exec', 20, 2],
    ['○pow', 70, 7, 'libm.so.6'],
  ];
  const page = await open(pageOf(madeUp({ 'k.c': source }, rows)));
  assert.match(await text(page, '#time .notice'), /: pow in libm\.so\.6, 7\.00 s/);
  assert.equal(await text(page, '#libraries td.text'), 'k.c:4 in #1 inferred');
  await follow(page, '#libraries td.text a');
  assert.equal(await count(page, `${sourceRow(3)} :focus`), 1);
  const note = `${sourceRow(4)} + tr .call`;
  assert.equal(
    await text(page, note),
    'Calls pow in libm.so.6: 7.00 s there · inferred from the source',
  );
  await follow(page, `${note} a`);
  assert.match(await page.evaluate(() => location.hash), /at=libraries/);
  assert.equal(await count(await open(pageOf(mixed)), '#time .notice'), 0);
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

test("the application's unplaced rows have their figures and reasons", async () => {
  const page = await open(pageOf(mixed));
  assert.equal(await text(page, '#unplaced code.name'), 'missing');
  assert.deepEqual(await texts(page, '#unplaced td.figure'), ['1.50 s', '15.0%']);
  const { detail } = jsonOf(mixed).unplaced.find(({ reason }) => reason === 'not-found');
  assert.ok((await text(page, '#unplaced td.text')).startsWith(`not-found ${detail}`));
});
