// All test files in one process, so that the browser starts once.
import { readdirSync } from 'node:fs';

const names = readdirSync(new URL('.', import.meta.url)).filter((name) =>
  name.endsWith('.test.js'),
);
for (const name of names.sort()) await import(`./${name}`);
