// The address: links to sites and sections, Back, and a reload.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  count,
  follow,
  goBack,
  heading,
  navigate,
  one,
  open,
  scrollsTo,
  sourceRow,
  text,
} from './browser.js';
import { corpus, kernel, madeUp, pageOf } from './inputs.js';

const source = kernel('relax') + kernel('copy');
const address = pageOf(
  madeUp({ 'solve.c': source }, [
    ['►relax+', 50, 5.5],
    ['○Loop 1 - solve.c:3-4 - exec', 49, 5.4],
    ['►copy+', 30, 3],
    ['○Loop 2 - solve.c:8-9 - exec', 29, 2.9],
  ]),
);
const stencil = pageOf(corpus('stencil'));
const position = (page) => page.evaluate(() => scrollY);

test('a click on a row changes the address, and Back returns', async () => {
  const page = await open(address);
  const middle = (cell) => {
    cell.scrollIntoView();
    const { x, y, width, height } = cell.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const point = await one(page, '#ranking tr:nth-child(2) td:nth-child(4)', middle);
  await navigate(page, () => page.mouse.click(...point));
  assert.equal(await heading(page), '#2 Function copy');
  const link = await page.evaluate(() => location.href);
  await goBack(page);
  assert.equal(await heading(page), '#1 Function relax');
  assert.equal(await heading(await open(link)), '#2 Function copy');
});

test('after a link to a section, a reload and Back keep the hotspot and the position', async () => {
  const page = await open(stencil, { height: 600 });
  await follow(page, '#ranking tr:nth-child(2) a');
  const chosen = await heading(page);
  await page.evaluate(() => scrollBy(0, 137));
  const reading = await position(page);
  await follow(page, '#contents a', 'Scaling');
  const top = await one(page, '#scaling h2', (title) => title.getBoundingClientRect().top);
  assert.ok(top > 40 && top < 100, 'the section is just below the bar');
  const atSection = await position(page);
  await follow(page, '.curves a', '#3');
  await goBack(page);
  assert.equal(await heading(page), chosen);
  await scrollsTo(page, atSection);
  await page.reload();
  assert.equal(await heading(page), chosen);
  await scrollsTo(page, atSection);
  await goBack(page);
  assert.equal(await heading(page), chosen);
  await scrollsTo(page, reading);
});

test("a section's id alone leads to the section", async () => {
  const page = await open(`${stencil}#scaling`, { height: 600 });
  assert.ok((await one(page, '#scaling', (section) => section.getBoundingClientRect().top)) < 100);
  assert.equal(await count(page, '[role=alert]:not([hidden])'), 0);
});

test('a link to a loop survives new timings and moved lines', async () => {
  const before = await open(address);
  await follow(before, '#ranking a', 'copy');
  const link = await one(before, `${sourceRow(8)} a`, (anchor) => anchor.hash);
  const later = madeUp({ 'solve.c': `\n\n${source}` }, [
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
  assert.match(await text(page, '[role=alert]:not([hidden])'), /a site that this page does not/);
  await follow(page, '#ranking a', 'copy');
  assert.equal(await count(page, '[role=alert]:not([hidden])'), 0);
});
