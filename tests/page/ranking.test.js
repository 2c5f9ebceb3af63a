// The ranked table: sorting, filtering and the keyboard.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  click,
  fill,
  heading,
  isVisible,
  one,
  open,
  rankedNames,
  select,
  text,
  texts,
} from './browser.js';
import { corpus, jsonOf, kernel, madeUp, pageOf } from './inputs.js';

const sources = { 'solve.c': kernel('relax') + kernel('copy'), 'io/load.c': kernel('load') };
const address = pageOf(
  madeUp(sources, [
    ['►relax+', 50, 5.5],
    ['○Loop 1 - solve.c:3-4 - exec', 49, 5.4],
    ['►copy+', 30, 3],
    ['○Loop 2 - solve.c:8-9 - exec', 29, 2.9],
    ['○load', 12, 4],
  ]),
);
const sortBy = (page, label) => click(page, '#ranking thead button', label);

test('hotspots come in rank order with their figures, and the first is open', async () => {
  const page = await open(address);
  assert.deepEqual(await rankedNames(page), ['relax', 'load', 'copy']);
  assert.deepEqual(await texts(page, '#ranking td:nth-child(3)'), ['5.50 s', '4.00 s', '3.00 s']);
  assert.deepEqual(await texts(page, '#ranking td:nth-child(4)'), ['50.0%', '12.0%', '30.0%']);
  assert.equal(await heading(page), '#1 Function relax');
});

test('a long name keeps its end, and an operator its class', async () => {
  const source = `namespace conjugate_gradient { namespace preconditioner {
${kernel('relax')}
struct SymmetricGaussSeidelSweep { void operator()() { run(); } };
} }`;
  const rows = [
    ['○conjugate_gradient::preconditioner::relax(double*, int)', 50, 5],
    ['○conjugate_gradient::preconditioner::SymmetricGaussSeidelSweep::operator()()', 40, 4],
  ];
  const page = await open(pageOf(madeUp({ 'solve.cpp': source }, rows)));
  assert.deepEqual(await rankedNames(page), [
    'preconditioner::relax',
    'SymmetricGaussSeidelSweep::operator()',
  ]);
  assert.equal(await heading(page), '#1 Function conjugate_gradient::preconditioner::relax');
});

test('a header sorts by its column, and again the other way', async () => {
  const page = await open(address);
  await sortBy(page, 'CPU');
  assert.deepEqual(await rankedNames(page), ['relax', 'copy', 'load']);
  assert.equal(await text(page, '#ranking [aria-sort=descending]'), 'CPU');
  await sortBy(page, 'CPU');
  assert.deepEqual(await rankedNames(page), ['load', 'copy', 'relax']);
  await sortBy(page, 'Hotspot');
  assert.deepEqual(await rankedNames(page), ['copy', 'load', 'relax']);
  assert.equal(await text(page, '#ranking [aria-sort]'), 'Hotspot');
  assert.equal(await text(page, '#ranking [aria-current=true]'), 'relax');
});

test('hotspots without a gain sort last in both directions', async () => {
  const page = await open(pageOf(corpus('sparse')));
  for (const direction of [-1, 1]) {
    await sortBy(page, 'Gain');
    const cells = await texts(page, '#ranking td:last-child');
    const gains = cells.map(parseFloat).filter((gain) => gain > 0);
    assert.ok(gains.length > 1 && gains.length < cells.length);
    gains.sort((a, b) => direction * (a - b));
    assert.deepEqual(cells.slice(0, gains.length).map(parseFloat), gains);
  }
});

test("the filter takes words of names, paths and the report's rows", async () => {
  const page = await open(address);
  for (const [words, names] of [
    ['SOLVE', ['relax', 'copy']],
    ['solve.c cop', ['copy']],
    ['io/', ['load']],
    ['solve.c:8-9', ['copy']],
    ['.*', []],
  ]) {
    await fill(page, '#filter', words);
    assert.deepEqual(await rankedNames(page), names);
    assert.equal(await text(page, '[role=status]'), `${names.length} of 3`);
    assert.equal(await isVisible(page, '#ranking .empty'), names.length === 0);
  }
});

test('the list of hints keeps the hotspots that have one', async () => {
  const page = await open(pageOf(corpus('sparse')));
  await select(page, '#rule', 'serial');
  assert.deepEqual(await rankedNames(page), ['matrix_from_mesh']);
});

test('the keyboard leads from the filter through the rows to the source', async () => {
  const page = await open(address);
  await page.keyboard.press('/');
  await page.keyboard.type('solve');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  assert.equal(await text(page, ':focus'), 'copy');
  assert.equal(await heading(page), '#3 Function copy');
  const outline = await one(page, ':focus', (e) => getComputedStyle(e).outlineStyle);
  assert.equal(outline, 'solid');
  await page.keyboard.press('Enter');
  assert.equal(await text(page, 'h3:focus'), '#3 Function copy');
  await page.keyboard.down('Shift');
  await page.keyboard.press('Tab');
  await page.keyboard.up('Shift');
  await page.keyboard.press('Home');
  assert.equal(await heading(page), '#1 Function relax');
  await page.keyboard.press('Tab');
  assert.equal(await text(page, '#detail :focus'), 'solve.c:1');
});

test('thousands of sites are drawn a page at a time, and all can be reached', async () => {
  const names = Array.from({ length: 3000 }, (_, index) => `step${index}`);
  const rows = names.map((name, index) => [`○${name}`, 0.03, ((3000 - index) / 1000).toFixed(3)]);
  const words = [...madeUp({ 'steps.c': names.map(kernel).join('') }, rows), '--all', '--no-hints'];
  const many = pageOf(words);
  const page = await open(many);
  assert.equal((await rankedNames(page)).length, 100);
  await click(page, 'button.more', 'Show more (2,900 rows left)');
  assert.equal(await text(page, ':focus'), 'step100');
  await fill(page, '#filter', 'step2999');
  assert.deepEqual(await rankedNames(page), ['step2999']);

  const linked = await open(`${many}#${jsonOf(words).sites[2500].fingerprint}`);
  assert.equal(await heading(linked), '#2501 Function step2500');
  assert.equal(await text(linked, '#ranking [aria-current=true]'), 'step2500');
});
