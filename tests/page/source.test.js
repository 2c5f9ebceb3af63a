// The source: its colours, heat, hints and folds, and that it stays text.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { click, count, each, follow, open, sourceRow, text, texts } from './browser.js';
import { corpus, jsonOf, madeUp, pageOf } from './inputs.js';

const code = (page, line) => text(page, `${sourceRow(line)} .code`);
const lineNumbers = async (page) => (await texts(page, '#detail .listing th')).map(Number);
const filler = (name, length) =>
  Array.from({ length }, (_, index) => `    a[0] += ${name}${index};`);

/** `work` in work.c, with a hot loop of two lines between the given ones. */
function pageAround(before, after) {
  const loop = ['    for (int i = 0; i < n; i++)', '        a[i] *= 2;'];
  const lines = ['void work(double *a, int n) {', ...before, ...loop, ...after, '}', ''];
  const first = before.length + 2;
  return pageOf(
    madeUp({ 'work.c': Buffer.from(lines.join('\n'), 'latin1') }, [
      ['►work+', 90, 9],
      [`○Loop 1 - work.c:${first}-${first + 1} - exec`, 4, 0.4],
    ]),
  );
}

test('markup in names, paths and source lines stays text', async () => {
  const markup = '</script><img src=x onerror=alert(1)><!--<script>&amp;';
  const line = `    puts("${markup}"); // <!-- --> </style> {{data}}`;
  const path = '<b>&amp;/work.cpp';
  const source = `template <class T> bool operator<(Box<T> a, Box<T> b) {\n${line}\n}\n`;
  const placed = 'bool operator< <img>(Box<img>, Box<img>)';
  const page = await open(
    pageOf(
      madeUp({ [path]: source }, [
        [`○${placed}`, 60, 6],
        [`○f${markup}`, 30, 3],
      ]),
    ),
  );
  assert.equal(await code(page, 2), line);
  assert.equal(await text(page, '#detail h3'), '#1 Function operator<');
  assert.equal(await text(page, '#detail header a'), `${path}:1`);
  assert.equal(await text(page, '.provenance dd code'), placed);
  assert.match(await text(page, '#unplaced code.name'), /^f<\/script><img src=x .*<!--<script>&/);
  assert.equal(await count(page, 'img'), 0);
  assert.equal(await count(page, 'script'), 2);
});

test('C is highlighted, also across lines', async () => {
  const page = await open(
    pageAround(['#define TWO 2', '    /* for', '    while */ puts("if");'], []),
  );
  assert.deepEqual(await texts(page, `${sourceRow(2)} .directive`), ['#define TWO 2']);
  assert.deepEqual(await texts(page, '#detail .comment'), ['/* for', '    while */ ']);
  assert.deepEqual(await texts(page, `${sourceRow(4)} .literal`), ['"if"']);
  assert.deepEqual(await texts(page, `${sourceRow(5)} .keyword`), ['for ', 'int ']);
});

test('Fortran is highlighted', async () => {
  const page = await open(pageOf(corpus('heat')));
  assert.match((await texts(page, '#detail .directive')).join(''), /!\$omp parallel/i);
  assert.ok((await texts(page, '#detail .keyword')).some((word) => /^do\b/i.test(word)));
});

test('any bytes can be shown, and a huge line is cut', async () => {
  const odd = ['    // caf\xe9 \xc3\xa9\t\x1b[0m \xe2\x80\xae.\r', `    // ${'x'.repeat(100000)}`];
  const page = await open(pageAround(odd, []));
  assert.equal(await code(page, 2), '    // caf\ufffd é\t␛[0m \ufffd.');
  assert.match(await code(page, 3), /^ +\/\/ x{393} \.\.\. 99607 more bytes$/);
});

test('each range has its heat beside it, and its time on its first line', async () => {
  const page = await open(pageAround(filler('b', 1), filler('c', 1)));
  const heats = (line) => each(page, `${sourceRow(line)} i`, (stripe) => stripe.dataset.heat);
  assert.deepEqual(await heats(2), ['hottest']);
  assert.deepEqual(await heats(4), ['hottest', 'warm']);
  assert.deepEqual(await heats(5), ['hottest']);
  assert.match(await text(page, `${sourceRow(3)} a`), /0\.40 s 4\.0%$/);
});

test('a hint stands under its line, with the expression marked', async () => {
  const words = corpus('sparse');
  const gather = jsonOf(words)
    .sites.flatMap((site) => site.hints)
    .find(({ rule }) => rule === 'vector-gather');
  const page = await open(pageOf(words));
  const note = await text(page, `${sourceRow(gather.line)} + tr .note`);
  for (const part of gather.message.split('; ')) assert.ok(note.includes(part), part);
  assert.deepEqual(await texts(page, `${sourceRow(gather.line)} mark`), ['old']);
});

test('a long function is folded around its hot loop, and unfolds', async () => {
  const page = await open(pageAround(filler('b', 80), filler('c', 80)));
  assert.deepEqual(
    await lineNumbers(page),
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 80, 81, 82, 83, 84, 85, 162, 163, 164],
  );
  await click(page, 'button.fold', 'Show 70 lines');
  assert.equal(await code(page, 50), '    a[0] += b48;');
  assert.equal(await text(page, 'tr:focus th'), '10');
});

test('the page holds only the needed part of a very long function', async () => {
  const address = pageAround(filler('b', 5000), filler('c', 5000));
  const written = readFileSync(new URL(address), 'utf8');
  assert.ok(written.includes('b4999;') && !written.includes('b2500;'));
  const page = await open(address);
  assert.equal(await code(page, 5003), '        a[i] *= 2;');
  await follow(page, '.loop-links a', '0.40\u00a0s work.c:5002');
  assert.equal(await count(page, `${sourceRow(5002)} :focus`), 1);
  await click(page, 'button.fold');
  assert.deepEqual(await texts(page, '.fold'), [
    '4,956 lines left out of this page',
    '4,996 lines left out of this page',
  ]);
});

test('a loop inlined from another file has a listing of its own', async () => {
  const sources = {
    'work.c': '#include "sum.h"\nvoid work(double *a)\n{\n    sum(a);\n}\n',
    'sum.h':
      'static void sum(double *a)\n{\n    for (int i = 1; i < 9; i++)\n        *a += a[i];\n}\n',
  };
  const rows = [
    ['►work+', 90, 9],
    ['○Loop 1 - sum.h:3-4 - exec', 80, 8],
  ];
  const page = await open(pageOf(madeUp(sources, rows)));
  assert.equal(await text(page, '#detail h4'), 'In sum, sum.h:3');
  assert.ok((await texts(page, '#detail h4 + table .code')).includes('        *a += a[i];'));
});
