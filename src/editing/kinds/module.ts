// A built-in editor, or the user's own JS or TS module.
import { statSync } from 'node:fs';
import { isAbsolute, parse, relative, resolve } from 'node:path';
import { isModulePath, onFile } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import { packageFile } from '../../base/package.js';
import type { EditorKind } from '../kind.js';
import { moduleDriver } from '../module-driver.js';

export const BUILT_IN_EDITORS: readonly string[] = [
  'slice-only',
  'variational',
  'propagate',
  'random-walker',
  'interpolate',
];

export interface ModuleLaunch {
  readonly kind: 'module';
  readonly path: string;
}

export const moduleKind: EditorKind<ModuleLaunch> = {
  resolve(spec, cwd) {
    if (BUILT_IN_EDITORS.includes(spec)) return { kind: 'module', path: packageFile(`dist/editors/${spec}.js`) };
    if (!isModulePath(spec)) return null;
    const path = resolve(cwd, spec);
    if (onFile(path, () => statSync(path)).isFile()) return { kind: 'module', path };
    throw new InputError({ file: path, problem: 'this is a folder, not a module', remedy: 'Name a file.' });
  },
  start: ({ path }, timeouts, log) => moduleDriver(path, timeouts, log),
  defaultJobs: Infinity,
  describe: ({ path }) => path,
  fallbackName: (spec) => parse(spec).name,
  script: ({ path }) => path,
  replay: ({ path }, spec) => ({
    spec: BUILT_IN_EDITORS.includes(spec) || isAbsolute(spec) ? spec : `./${relative('.', path)}`,
  }),
};
