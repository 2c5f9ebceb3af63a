// Several runs: the switch between them, verdicts, and scaling.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  click,
  count,
  each,
  fill,
  follow,
  goBack,
  isVisible,
  one,
  open,
  rankedNames,
  select,
  sourceRow,
  text,
  texts,
} from './browser.js';
import { commit, corpus, jsonOf, kernel, madeUp, pageOf } from './inputs.js';

const stencil = pageOf(corpus('stencil'));

/** All that the page says below its head, with each hotspot's panel. */
async function everything(page) {
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  const words = await texts(page, '#subtitle, main > section:not([hidden])');
  await page.evaluate(() => dispatchEvent(new Event('afterprint')));
  return words;
}

async function assertSwitchesAsTheOption(words, runs) {
  const page = await open(pageOf(words));
  const seen = new Set([String(await everything(page))]);
  for (const run of runs) {
    await select(page, '#run', run);
    const switched = await everything(page);
    assert.deepEqual(switched, await everything(await open(pageOf([...words, '--run', run]))));
    seen.add(String(switched));
  }
  assert.equal(seen.size, runs.length + 1);
  return page;
}

/** Two reports of one source, in which its two functions change places. */
function comparison() {
  const sum = `double sum(double *a, int n)
{
    double total = 0;
    for (int i = 0; i < n; i++)
        total += a[i];
    return total;
}
`;
  const sources = { 'k.c': kernel('relax') + sum };
  const report = (relax, adding) =>
    madeUp(sources, [
      ['►relax+', 10 * relax, relax],
      ['○Loop 1 - k.c:3-4 - exec', 10 * relax, relax],
      ['►sum+', 10 * adding, adding],
      ['○Loop 2 - k.c:9-10 - exec', 10 * adding, adding],
    ]);
  const [first, second] = [report(9, 0.05), report(3, 6)];
  const words = [first[0], ...second];
  return { words, folder: second[2], sources, runs: jsonOf(words).runs.map(({ name }) => name) };
}

test('another run of a scalability report is as --run gives it', async () => {
  await assertSwitchesAsTheOption(corpus('stencil'), ['1x1', '1x8']);
});

test('each run of a comparison is as --run gives it, fixes and options included', async () => {
  const words = [...corpus('heat'), '--sort', 'gain', '--top', '4'];
  const page = await assertSwitchesAsTheOption(words, ['gcc_O2', 'gcc_O3']);
  assert.deepEqual(await texts(page, '#run option'), [
    'Slowest for each hotspot',
    'gcc_O2',
    'gcc_O3',
  ]);
  assert.ok((await everything(page)).join().includes('Fix: '));
});

test('the switch changes the ranking, and the times and hints in the source', async () => {
  const { words, runs, folder } = comparison();
  writeFileSync(`${folder}/remarks.txt`, "k.c:9:5: missed: couldn't vectorize loop\n");
  const page = await assertSwitchesAsTheOption(
    [...words, '--remarks', `${folder}/remarks.txt`],
    runs,
  );
  assert.deepEqual(await rankedNames(page), ['sum', 'relax']);
  assert.match(await text(page, `${sourceRow(9)} a`), /6\.00 s 60\.0%$/);
  assert.ok((await texts(page, '#detail .tag')).includes('vector-remark'));
  await select(page, '#run', runs[0]);
  assert.deepEqual(await rankedNames(page), ['relax']);
  assert.match(await text(page, `${sourceRow(3)} a`), /9\.00 s 90\.0%$/);
});

test('with --diff, each run has what the change touches', async () => {
  const { words, runs, folder, sources } = comparison();
  commit(folder);
  writeFileSync(`${folder}/k.c`, sources['k.c'].replace('+= 1', '+= 2'));
  const page = await assertSwitchesAsTheOption([...words, '--diff', 'HEAD'], runs);
  assert.deepEqual(await rankedNames(page), ['relax']);
});

test('the link keeps the run, and the switch keeps the hotspot, filter and order', async () => {
  const page = await open(stencil);
  await fill(page, '#filter', 'step.cpp');
  await click(page, '#ranking thead button', 'CPU');
  await follow(page, '#ranking tbody a');
  const place = await text(page, '#detail header a');
  await select(page, '#run', '1x2');
  assert.equal(await text(page, '#detail header a'), place);
  assert.equal(await text(page, '#ranking [aria-sort]'), 'CPU');
  assert.ok((await texts(page, '#ranking .tags > .place')).every((at) => at.includes('step.cpp')));
  await follow(page, '#contents a', 'Scaling');
  const shared = await open(await page.evaluate(() => location.href));
  assert.equal(await one(shared, '#run', (control) => control.value), '1x2');
  assert.equal(await text(shared, '#detail'), await text(page, '#detail'));
  await page.bringToFront();
  await goBack(page);
  await goBack(page);
  assert.equal(await one(page, '#run', (control) => control.value), '1x32');
});

test('the switch leaves the reader at the hotspots, though the top of the page changes', async () => {
  const page = await open(pageOf(corpus('heat')), { height: 600 });
  await follow(page, '#contents a', 'Hotspots');
  const edges = () => one(page, '#hotspots', (e) => [e.offsetTop, e.getBoundingClientRect().top]);
  const [inPage, inWindow] = await edges();
  await select(page, '#run', 'gcc_O3');
  const [nowInPage, nowInWindow] = await edges();
  assert.ok(nowInPage !== inPage && Math.abs(nowInWindow - inWindow) <= 1);
});

test('a link to a run that the page lacks says so', async () => {
  const page = await open(`${stencil}#run=1x3`);
  assert.match(await text(page, '[role=alert]:not([hidden])'), /a run that this page does not/);
  assert.equal(await one(page, '#run', (control) => control.value), '1x32');
});

test('one run has no switch, and too many sites say why they have none', async () => {
  assert.equal(await isVisible(await open(pageOf(corpus('sparse'))), '#run'), false);
  const names = Array.from({ length: 2600 }, (_, index) => `step${index}`);
  const rows = names.map((name) => [`○${name}`, 0.03, 0.01]);
  const [first, second] = [0, 1].map(() => madeUp({ 'k.c': names.map(kernel).join('') }, rows));
  const page = await open(pageOf([first[0], ...second, '--all', '--no-hints']));
  assert.equal(await isVisible(page, '#run'), false);
  assert.match(await text(page, '#subtitle'), /use --run/);
});

test('a comparison leads with its verdict, which links to the hotspots', async () => {
  const [{ message, shifts }] = jsonOf(corpus('heat')).comparisons;
  const page = await open(pageOf(corpus('heat')));
  assert.equal((await texts(page, 'main > section:not([hidden]) h3'))[0], message);
  assert.equal(await text(page, '.verdict strong'), 'faster');
  assert.equal((await texts(page, '.verdict li'))[0], shifts[0].message);
  await follow(page, '.verdict a', '#1');
  assert.match(await text(page, 'h3:focus'), /^#1 .*diffuse/);
});

test('a comparison has its runs side by side, and no curves', async () => {
  const page = await open(pageOf(corpus('heat')));
  assert.deepEqual((await texts(page, '#runs thead th')).slice(2), ['gcc_O2', 'gcc_O3', 'Spread']);
  const figures = await texts(page, '#runs tbody tr:first-child td.figure');
  assert.deepEqual(figures, ['12.37 s', '5.24 s', '2.4×']);
  assert.equal(await count(page, '.time-bar'), 2);
  assert.equal(await count(page, '.curve'), 0);
});

test('a scalability report has a curve for the run and for each hotspot', async () => {
  const { runs, sites } = jsonOf(corpus('stencil'));
  const page = await open(stencil);
  const hotspots = sites.filter(({ parent }) => parent === null);
  assert.equal(await count(page, '#scaling .curve'), 1 + hotspots.length);
  assert.equal(await count(page, '#detail .curve circle'), runs.length);
  const [first, last] = [runs[0], runs.at(-1)].map(({ name }) => sites[0].runs[name].seconds);
  assert.ok(Math.abs(parseFloat(await text(page, '#detail .scaling b')) - first / last) <= 0.05);
});

test('one table shows which hotspots stop scaling, where, and the time that is lost', async () => {
  const { brief, lost_seconds: lost } = jsonOf(corpus('stencil')).sites[0].hints[0];
  const page = await open(stencil);
  const steps = await each(page, '.steps tbody tr', (row) =>
    [...row.querySelectorAll('[data-step]')].map((step) => step.dataset.step).join(' '),
  );
  assert.match(steps[0], /^good good .*flat$/);
  assert.doesNotMatch(steps[1], /flat/);
  assert.deepEqual(await texts(page, '.steps td.word'), [brief, '–', '–', '–']);
  assert.equal(await text(page, '.steps tr:first-child td:last-child'), `${lost} s`);
  assert.equal(await text(page, '#ranking .lost'), `${lost} s`);
  assert.equal(await text(page, '#detail .lost'), `${lost} s lost to scaling`);
});
