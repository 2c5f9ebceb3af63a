// Paths are from the project's root, where ./run starts eslint.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['src/**/*.js'], languageOptions: { ecmaVersion: 2022 } },
  { files: ['tests/page/*.js'], languageOptions: { globals: globals.node } },
];
