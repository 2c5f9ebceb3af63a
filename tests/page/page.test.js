// The page as a whole: one file, its themes, small screens and paper.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { click, count, each, follow, heading, one, open, print, text } from './browser.js';
import { corpus, folderWith, formatted, kernel, madeUp, ovannotate, pageOf } from './inputs.js';

const address = pageOf(corpus('sparse'));

/** From 0 for black to 1 for white, as WCAG defines it. */
function luminance(hex) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = hex.match(/\w\w/g).map((pair) => linear(parseInt(pair, 16) / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Of each of the theme's colours that are named. */
async function lightness(page, names) {
  const read = (root, all) =>
    all.map((name) => getComputedStyle(root).getPropertyValue(`--${name}`));
  return (await one(page, 'html', read, names)).map(luminance);
}

const isDark = async (page) => (await lightness(page, ['page']))[0] < 0.1;
const pressedTheme = (page) => text(page, '#theme [aria-pressed=true]');

test('a default run writes the same page as --format html', () => {
  const folder = folderWith({});
  ovannotate(folder, ...corpus('heat'));
  const written = readFileSync(`${folder}/ovannotate-out/index.html`, 'utf8');
  assert.equal(written, formatted(corpus('heat'), 'html'));
});

test('the policy admits its own style and script, and no source of the network', async () => {
  const page = await open(address);
  const hashOf = async (selector) => {
    const content = await one(page, selector, (element) => element.textContent);
    return `'sha256-${createHash('sha256').update(content).digest('base64')}'`;
  };
  const policy = await one(page, '[http-equiv=Content-Security-Policy]', (meta) => meta.content);
  assert.deepEqual(policy.split('; '), [
    "default-src 'none'",
    `style-src ${await hashOf('style')}`,
    `script-src ${await hashOf('script[type=module]')}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ]);
  assert.equal(await count(page, '[src], [href]:not([href^="#"], [href^="data:"])'), 0);
});

for (const name of ['sparse', 'forall', 'stencil', 'heat']) {
  test(`every hotspot of ${name} opens on a phone, without errors or requests`, async () => {
    const page = await open(pageOf([...corpus(name), '--all']), { width: 360, height: 700 });
    const hotspots = await count(page, '#ranking tbody a');
    assert.ok(hotspots > 1);
    for (let rank = 1; rank <= hotspots; rank++) {
      await follow(page, `#ranking tbody tr:nth-child(${rank}) a`);
      assert.ok((await text(page, 'h3:focus')).startsWith(`#${rank} `));
      const top = await one(page, 'h3:focus', (title) => title.getBoundingClientRect().top);
      assert.ok(top >= 0 && top < 700);
      assert.ok(await one(page, 'html', (root) => root.scrollWidth <= root.clientWidth));
      const markup = await one(page, 'main', (main) => main.innerHTML);
      assert.doesNotMatch(markup, /NaN|undefined|Infinity|null/);
    }
  });
}

test('a phone shows the whole of long names and places', async () => {
  const names = ['north', 'south'].map((side) => `exchangeallhalocellswithneighbouringrank${side}`);
  const rows = [...names, `${names[0]}_lost`].map((name) => [`○${name}`, 30, 3]);
  const words = madeUp({ 'communication_between_the_ranks.c': names.map(kernel).join('') }, rows);
  const page = await open(pageOf(words), { width: 360, height: 700 });
  const fits = (element) => element.scrollWidth <= element.clientWidth;
  assert.deepEqual(await each(page, 'th.name :is(.name, .place)', fits), Array(6).fill(true));
});

test("the theme is the system's, until the reader chooses one, which is kept", async () => {
  const page = await open(address, { dark: true });
  assert.deepEqual([await pressedTheme(page), await isDark(page)], ['Auto', true]);
  await click(page, '#theme button', 'Light');
  await page.reload();
  assert.deepEqual([await pressedTheme(page), await isDark(page)], ['Light', false]);
  const grounds = await each(page, '#theme button', (e) => getComputedStyle(e).backgroundColor);
  assert.ok(grounds[0] === grounds[2] && grounds[0] !== grounds[1]);
  await click(page, '#theme button', 'Auto');
  assert.equal(await isDark(page), true);
  assert.equal(await isDark(await open(address)), false);
});

for (const dark of [false, true]) {
  test(`text has a contrast of 4.5 in the ${dark ? 'dark' : 'light'} theme`, async () => {
    const page = await open(address, { dark });
    const inks = 'text muted accent gain loss caution keyword literal comment directive'.split(' ');
    const grounds = 'page panel inset chosen caution-ground gain-ground loss-ground'.split(' ');
    const under = await lightness(page, grounds);
    for (const [index, ink] of (await lightness(page, inks)).entries()) {
      under.forEach((ground, at) => {
        const ratio = (ink + 0.05) / (ground + 0.05);
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${inks[index]} on ${grounds[at]}`);
      });
    }
  });
}

test('paper is light, and has headings on each sheet and the source that was unfolded', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `step${index}`);
  const body = Array.from({ length: 90 }, (_, index) => `    a[0] += part${index};\n`).join('');
  const source = `void first(double *a)\n{\n${body}}\n${names.map(kernel).join('')}`;
  const rows = [['○first', 30, 3], ...names.map((name) => [`○${name}`, 1.1, 0.11])];
  const page = await open(pageOf(madeUp({ 'k.c': source }, rows)), { dark: true });
  await click(page, 'button.fold');
  await follow(page, '#ranking a', 'step40');
  const printed = await print(page);
  assert.ok(printed.lightness > 0.8);
  const ranked = printed.sheets.filter((sheet) => sheet.includes('function · k.c'));
  assert.ok(ranked.length > 1);
  for (const sheet of ranked) assert.match(sheet, /Hotspot +Time +CPU/);
  const words = printed.sheets.join('');
  assert.ok(words.includes('part70;') && !words.includes('Filter'));
  assert.deepEqual(words.match(/#\d+(?= Function)/g).slice(-3), ['#9', '#10', '#42']);
  assert.equal(await heading(page), '#42 Function step40');
});

test('a page without hotspots says why', async () => {
  const page = await open(pageOf([...corpus('sparse'), '--min-percent', '99']));
  assert.match(await text(page, '#ranking .empty:not([hidden])'), /lower --min-percent/);
});
