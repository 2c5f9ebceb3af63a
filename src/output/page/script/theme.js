// Light or dark: the system's choice, or the reader's, which the browser keeps.
import { button, byId } from './dom.js';
import { capitalized } from './format.js';

const THEME_KEY = 'ovannotate-theme';
const THEMES = ['auto', 'light', 'dark'];

/**
 * A sandboxed page, such as a CI server's artifact, has no storage.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const kept = withStorage((storage) => storage.getItem(THEME_KEY));
  let theme = THEMES.find((name) => name === kept) ?? 'auto';
  const buttons = THEMES.map((name) =>
    button(capitalized(name), {}, () => {
      theme = name;
      withStorage((storage) => storage.setItem(THEME_KEY, name));
      apply();
    }),
  );
  const apply = () => {
    const systems = system.matches ? 'dark' : 'light';
    document.documentElement.dataset.theme = theme === 'auto' ? systems : theme;
    buttons.forEach((each, at) => each.setAttribute('aria-pressed', String(THEMES[at] === theme)));
  };
  byId('theme').append(...buttons);
  system.addEventListener('change', apply);
  apply();
}
