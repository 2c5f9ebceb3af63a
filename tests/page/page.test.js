// The page as a whole: one file, its themes, small screens and paper.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { corpus, folderWith, navigate, open, ovannotate, pageOf } from './support.js';
import { rankedNames, text, texts } from './support.js';

const address = pageOf(corpus('sparse'));

/** From 0 for black to 1 for white, as WCAG defines it. */
function luminance(hex) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = hex.match(/\w\w/g).map((pair) => linear(parseInt(pair, 16) / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

async function lightness(page, colour) {
  const read = (root, name) => getComputedStyle(root).getPropertyValue(`--${name}`);
  return luminance(await page.locator('html').evaluate(read, colour));
}

test('a default run writes the same page as --format html', () => {
  const folder = folderWith({});
  ovannotate(folder, ...corpus('sparse'));
  const written = readFileSync(`${folder}/ovannotate-out/index.html`, 'utf8');
  assert.equal(written, readFileSync(new URL(address), 'utf8'));
});

test('the policy admits its own style and script, and no source of the network', async () => {
  const page = await open(address);
  const hashOf = async (selector) => {
    const content = await page.locator(selector).evaluate((element) => element.textContent);
    return `'sha256-${createHash('sha256').update(content).digest('base64')}'`;
  };
  const policy = await page.locator('[http-equiv=Content-Security-Policy]').getAttribute('content');
  assert.deepEqual(policy.split('; '), [
    "default-src 'none'",
    `style-src ${await hashOf('style')}`,
    `script-src ${await hashOf('script[type=module]')}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ]);
  assert.equal(await page.locator('[src], [href]:not([href^="#"], [href^="data:"])').count(), 0);
});

for (const name of ['sparse', 'forall', 'stencil', 'heat']) {
  test(`every hotspot of ${name} opens on a phone, without errors or requests`, async () => {
    const viewport = { width: 360, height: 700 };
    const page = await open(pageOf([...corpus(name), '--all']), { viewport });
    const links = await page.locator('#ranking tbody a').all();
    assert.ok(links.length > 1);
    for (const [index, link] of links.entries()) {
      await navigate(page, () => link.dispatchEvent('click'));
      assert.ok((await text(page, 'h3:focus')).startsWith(`#${index + 1} `));
      const { y } = await page.locator('h3:focus').boundingBox();
      assert.ok(y >= 0 && y < viewport.height);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
      assert.doesNotMatch(await page.locator('main').innerHTML(), /NaN|undefined|Infinity|null/);
    }
  });
}

test('the theme follows the system, and the button changes it', async () => {
  const page = await open(address, { colorScheme: 'dark' });
  assert.ok((await lightness(page, 'page')) < 0.1);
  await page.getByRole('button', { name: 'Dark theme', pressed: true }).press('Space');
  assert.ok((await lightness(page, 'page')) > 0.8);
  const light = await open(address, { colorScheme: 'light' });
  assert.ok((await lightness(light, 'page')) > 0.8);
});

for (const colorScheme of ['light', 'dark']) {
  test(`text has a contrast of 4.5 in the ${colorScheme} theme`, async () => {
    const page = await open(address, { colorScheme });
    for (const ink of 'text muted accent gain caution keyword literal comment directive'.split(
      ' ',
    )) {
      for (const ground of ['page', 'panel', 'inset', 'chosen', 'caution-ground']) {
        const ratio =
          ((await lightness(page, ink)) + 0.05) / ((await lightness(page, ground)) + 0.05);
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${ink} on ${ground}`);
      }
    }
  });
}

test('paper is light, and has the source of the listed hotspots', async () => {
  const page = await open(address, { colorScheme: 'dark' });
  await page.emulateMedia({ media: 'print' });
  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  assert.equal(await lightness(page, 'page'), 1);
  assert.equal((await texts(page, 'article:visible')).length, (await rankedNames(page)).length);
  assert.equal(await page.getByRole('searchbox').count(), 0);
});

test('a page without hotspots says so', async () => {
  const page = await open(pageOf([...corpus('sparse'), '--min-percent', '99']));
  assert.equal(await text(page, '#ranking .empty:visible'), 'No hotspot is shown.');
});
