// The browser that $BROWSER names, and what a reader does in it. A test fails on any error, policy
// violation, dialog or request of its pages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, afterEach } from 'node:test';
import puppeteer from 'puppeteer-core';

const PATIENCE = 120_000; // milliseconds, for busy machines

// Neither browser may look up a name or call home. Their own tools cannot both fake the system's
// theme, so each theme is a launch of its own.
const LAUNCHES = {
  chromium: (dark) => ({
    browser: 'chrome',
    pipe: true,
    args: [
      '--no-sandbox', // it cannot start as root, or in a container, with one
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--host-resolver-rules=MAP * ~NOTFOUND',
      `--blink-settings=preferredColorScheme=${dark ? 0 : 1}`,
    ],
  }),
  firefox: (dark) => ({
    browser: 'firefox',
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.push.connection.enabled': false,
      'layout.css.prefers-color-scheme.content-override': dark ? 0 : 1,
    },
  }),
};

const browsers = new Map();
// A new tab costs more than most tests, so each test uses those of the tests before it.
const tabs = [];
const complaints = [];

afterEach(() => {
  for (const tab of tabs) tab.isTaken = false;
  assert.deepEqual(complaints.splice(0), []);
});
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

async function browserFor(dark) {
  if (!browsers.has(dark)) {
    const options = { executablePath: process.env.BROWSER_PATH, timeout: PATIENCE };
    const launch = LAUNCHES[process.env.BROWSER](dark);
    browsers.set(dark, await puppeteer.launch({ ...options, ...launch }));
  }
  return browsers.get(dark);
}

async function newTab(dark) {
  const page = await (await browserFor(dark)).newPage();
  const tab = { page, dark, visits: 0 };
  page.setDefaultTimeout(PATIENCE);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('dialog', (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => {
    const [url] = request.url().split('#');
    if (url !== tab.url && !url.startsWith('data:')) complaints.push(`request: ${url}`);
  });
  await page.evaluateOnNewDocument(() => {
    addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective));
  });
  tabs.push(tab);
  return tab;
}

export async function open(address, { width = 1440, height = 900, dark = false } = {}) {
  const tab = tabs.find((free) => !free.isTaken && free.dark === dark) ?? (await newTab(dark));
  // The query makes the tab load the file anew, even if it shows it already.
  const url = Object.assign(new URL(address), { search: `visit=${++tab.visits}` });
  Object.assign(tab, { isTaken: true, url: url.href.split('#')[0] });
  await tab.page.bringToFront();
  await tab.page.setViewport({ width, height });
  await tab.page.goto(url.href);
  return tab.page;
}

/** Calls `read` in the page on each element. It is sent as text, so it sees only its arguments. */
export function each(page, selector, read, argument = null) {
  const [quoted, given] = [selector, argument].map((value) => JSON.stringify(value));
  return page.evaluate(
    `[...document.querySelectorAll(${quoted})].map((e) => (${read})(e, ${given}))`,
  );
}

export async function one(page, selector, read, argument) {
  const all = await each(page, selector, read, argument);
  assert.equal(all.length, 1, `${selector} should be one element`);
  return all[0];
}

const plainText = (element) => element.textContent.replaceAll('\u00a0', ' ');

/** With no-break spaces as spaces. */
export const texts = (page, selector) => each(page, selector, plainText);
export const text = (page, selector) => one(page, selector, plainText);
export const count = async (page, selector) => (await each(page, selector, () => 0)).length;
export const isVisible = (page, selector) => one(page, selector, (e) => e.checkVisibility());

/** Clicks with the mouse on the first such element whose text starts with `label`. */
export async function click(page, selector, label = '') {
  const point = await page.evaluate(
    (wanted, start) => {
      const found = [...document.querySelectorAll(wanted)].find((e) =>
        e.textContent.startsWith(start),
      );
      const middle = () => {
        const { x, y, width, height } = found.getClientRects()[0];
        return [x + width / 2, y + height / 2];
      };
      if (found && !found.contains(document.elementFromPoint(...middle()))) {
        found.scrollIntoView({ block: 'center', inline: 'center' });
      }
      return found && middle();
    },
    selector,
    label,
  );
  assert.ok(point, `there is no ${selector} with "${label}"`);
  await page.mouse.click(...point);
}

/** Picks the option with that label. */
export function select(page, selector, label) {
  const pick = (control, wanted) => {
    [...control.options].find((option) => option.label === wanted).selected = true;
    control.dispatchEvent(new Event('change'));
  };
  return one(page, selector, pick, label);
}

/** Types over what the field holds. */
export async function fill(page, selector, words) {
  await one(page, selector, (field) => {
    field.focus();
    field.select();
  });
  await page.keyboard.type(words);
}

/** Does something that changes the address, and waits until the page has followed it. */
export async function navigate(page, action) {
  await page.evaluate(() => {
    globalThis.followed = new Promise((resolve) => addEventListener('hashchange', () => resolve()));
  });
  await action();
  await page.evaluate(() => globalThis.followed);
}

export const follow = (page, selector, label) => navigate(page, () => click(page, selector, label));
export const goBack = (page) => navigate(page, () => page.evaluate(() => history.back()));

/** Waits for the browser, which restores a scroll position when it sees fit. */
export async function scrollsTo(page, position) {
  const deadline = Date.now() + PATIENCE / 10;
  const distance = async () => Math.abs((await page.evaluate(() => scrollY)) - position);
  while ((await distance()) > 1 && Date.now() < deadline);
  assert.ok((await distance()) <= 1, `${await distance()} pixels from ${position}`);
}

/** Prints the page: the text of each sheet, and how light the first is, from 0 to 1. */
export async function print(page) {
  const input = await page.pdf({ format: 'a4', printBackground: true });
  const words = execFileSync('pdftotext', ['-layout', '-', '-'], { input, encoding: 'utf8' });
  const greys = execFileSync('pdftoppm', ['-gray', '-r', '10', '-l', '1', '-'], { input });
  const lightness = greys.reduce((sum, grey) => sum + grey) / greys.length / 255;
  return { sheets: words.split('\f').slice(0, -1), lightness };
}

export const rankedNames = (page) => texts(page, '#ranking tbody a');
export const heading = (page) => text(page, '#detail h3');

/** The selector of a line of the chosen hotspot's source. */
export const sourceRow = (line) => `#detail [data-line="${line}"]`;
