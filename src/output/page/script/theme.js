// Light or dark: the system's choice, until the reader makes one.
import { byId } from './dom.js';

export function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const toggle = byId('theme');
  /** @param {boolean} dark */
  const apply = (dark) => {
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
    toggle.setAttribute('aria-pressed', String(dark));
  };
  apply(system.matches);
  system.addEventListener('change', () => apply(system.matches));
  toggle.addEventListener('click', () => apply(toggle.getAttribute('aria-pressed') !== 'true'));
}
