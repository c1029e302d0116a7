import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder imports only from those before it. See docs/architecture.md.
const ROOMS = [
  'src/base',
  'src/volume',
  'src/kernels',
  'src/formats',
  'src/measures',
  'src/cases',
  'src/editing',
  'editors',
  'src/oracles',
  'src/user',
  'src/runs',
  'src/fit',
  'src/simulation',
  'src/pool',
  'src/suites',
  'src/execution',
  'src/queue',
  'src/gate',
  'src/replay',
  'src/probes',
  'reports',
  'src/schemas',
  'src/workflows',
  'src/cli',
  'src/python',
  'simulations',
  'bench',
];

const forbidImports = (room, regex, message) => ({
  files: [`${room}/**/*.ts`],
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

const importOrder = ROOMS.slice(0, -1).map((room, position) => {
  const later = ROOMS.slice(position + 1).map((name) => name.replace('src/', ''));
  const regex = `^(\\.\\./)+(src/)?(${later.join('|')})/`;
  return forbidImports(room, regex, `${room} imports only from the folders before it in docs/architecture.md.`);
});

export default defineConfig(
  { ignores: ['dist', '.venv'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  importOrder,
  forbidImports('editors', '(^|/)(src|reports)/|^segsim$', "A built-in editor sees only 'segsim/editor'."),
);
