// What the page's tests share: made-up inputs, the tool, and a browser that must stay quiet.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, afterEach } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const scratch = mkdtempSync(join(tmpdir(), 'ovannotate-page-'));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const complaints = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(complaints.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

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
function formatted(words, format) {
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

/** The test fails on any error, policy violation, dialog or request beside the page's own. */
export async function open(address, settings = {}) {
  const viewport = { width: 1440, height: 900 };
  const context = await browser.newContext({ viewport, offline: true, ...settings });
  context.setDefaultTimeout(120_000); // for busy machines
  const page = await context.newPage();
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('dialog', (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => {
    if (request.url() !== address.split('#')[0]) complaints.push(`request: ${request.url()}`);
  });
  await page.goto(address);
  return page;
}

/** Does something that changes the address, and waits until the page has followed it. */
export async function navigate(page, action) {
  const pending = await page.evaluateHandle(() => ({
    changed: new Promise((resolve) => addEventListener('hashchange', () => resolve())),
  }));
  await action();
  await pending.evaluate(({ changed }) => changed);
}

/** With no-break spaces as spaces. */
export async function texts(page, selector) {
  const all = await page.locator(selector).allTextContents();
  return all.map((each) => each.replaceAll('\u00a0', ' '));
}

export async function text(page, selector) {
  const all = await texts(page, selector);
  assert.equal(all.length, 1, `${selector} should be one element`);
  return all[0];
}

export const rankedNames = (page) => texts(page, '#ranking tbody a');

/** The selector of a line of the chosen hotspot's source. */
export const sourceRow = (line) => `#detail .listing tr:has(> th:text-is("${line}"))`;
