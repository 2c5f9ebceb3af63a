// The ranked table: sorting, filtering, the keyboard and links.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { corpus, jsonOf, madeUp, navigate, open, pageOf } from './support.js';
import { rankedNames, sourceRow, text, texts } from './support.js';

const kernel = (name) => `void ${name}(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += 1;
}
`;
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
const heading = (page) => text(page, '#detail h3');
const sortBy = (page, name) =>
  page.locator('#ranking').getByRole('button', { name, exact: true }).click();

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
    await page.getByRole('searchbox').fill(words);
    assert.deepEqual(await rankedNames(page), names);
    assert.equal(await page.getByRole('status').textContent(), `${names.length} of 3`);
    assert.equal(await page.getByText('No hotspot matches.').isVisible(), names.length === 0);
  }
});

test('the list of hints keeps the hotspots that have one', async () => {
  const page = await open(pageOf(corpus('sparse')));
  await page.getByRole('combobox').selectOption('serial');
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
  const outline = await page.locator(':focus').evaluate((e) => getComputedStyle(e).outlineStyle);
  assert.equal(outline, 'solid');
  await page.keyboard.press('Enter');
  assert.equal(await text(page, 'h3:focus'), '#3 Function copy');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Home');
  assert.equal(await heading(page), '#1 Function relax');
  await page.keyboard.press('Tab');
  assert.equal(await text(page, '#detail :focus'), 'solve.c:1');
});

test('a click on a row changes the address, and Back returns', async () => {
  const page = await open(address);
  const cell = await page.locator('#ranking td', { hasText: '12.0%' }).boundingBox();
  await navigate(page, () => page.mouse.click(cell.x + 5, cell.y + 5));
  assert.equal(await heading(page), '#2 Function load');
  assert.equal(await heading(await open(page.url())), '#2 Function load');
  await navigate(page, () => page.goBack());
  assert.equal(await heading(page), '#1 Function relax');
});

test('a link to a loop survives new timings and moved lines', async () => {
  const before = await open(address);
  await navigate(before, () => before.getByRole('link', { name: 'copy', exact: true }).click());
  const link = await before.locator(`${sourceRow(8)} a`).getAttribute('href');
  const later = madeUp({ 'solve.c': `\n\n${sources['solve.c']}` }, [
    ['►relax+', 60, 6],
    ['○Loop 8 - solve.c:5-6 - exec', 59, 5.9],
    ['►copy+', 20, 2],
    ['○Loop 7 - solve.c:10-11 - exec', 19, 1.9],
  ]);
  const page = await open(pageOf(later) + link);
  assert.equal(await heading(page), '#2 Function copy');
  assert.match(await text(page, `${sourceRow(10)} :focus`), /1\.90 s 19\.0%/);
});

test('a link to a site that is gone says so', async () => {
  const page = await open(`${address}#0123456789abcdef`);
  assert.match(await page.getByRole('alert').textContent(), /does not have/);
  await navigate(page, () => page.getByRole('link', { name: 'load', exact: true }).click());
  assert.equal(await page.getByRole('alert').count(), 0);
});

test('thousands of sites are drawn a page at a time, and all can be reached', async () => {
  const names = Array.from({ length: 3000 }, (_, index) => `step${index}`);
  const rows = names.map((name, index) => [`○${name}`, 0.03, ((3000 - index) / 1000).toFixed(3)]);
  const words = [...madeUp({ 'steps.c': names.map(kernel).join('') }, rows), '--all'];
  const many = pageOf(words);
  const page = await open(many);
  assert.equal((await rankedNames(page)).length, 100);
  await page.getByRole('button', { name: 'Show more (2,900 rows left)' }).click();
  assert.equal(await text(page, ':focus'), 'step100');
  await page.getByRole('searchbox').fill('step2999');
  assert.deepEqual(await rankedNames(page), ['step2999']);

  const linked = await open(`${many}#${jsonOf(words).sites[2500].fingerprint}`);
  assert.equal(await heading(linked), '#2501 Function step2500');
  assert.equal(await text(linked, '#ranking [aria-current=true]'), 'step2500');
});
