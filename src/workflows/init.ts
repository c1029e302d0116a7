import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { packageFile, VERSION } from '../base/package.js';
import { initOptions, type InitOptions, type Language, type Starter } from '../schemas/init.js';

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

/** Each file with its source in editors/. The helper is copied, so that the editor also runs without the package. */
const STARTERS = {
  typescript: { editor: 'editor.ts', files: { 'editor.ts': 'templates/editor.ts' }, extras: {} },
  python: {
    editor: `exec:${PYTHON} editor.py`,
    files: { 'editor.py': 'templates/editor.py', 'segsim_editor.py': 'python/segsim_editor.py' },
    extras: { 'test_editor.py': 'templates/test_editor.py', '.github/workflows/segsim.yml': 'templates/python-ci.yml' },
  },
};

/** Writes suite.yaml and an editor to start from, and for Python a test and a CI file too. It overwrites nothing. */
export function init(folder: string, options: Language | InitOptions = {}): Starter {
  const { language = 'typescript' } = initOptions.read(typeof options === 'string' ? { language: options } : options);
  if (typeof folder !== 'string') {
    throw new InputError({ problem: 'init takes a folder first', remedy: 'Call init(folder, { language }).' });
  }
  const { editor, files, extras } = STARTERS[language];
  const copiesOf = (sources: Record<string, string>): { file: string; text: string }[] =>
    Object.entries(sources).map(([name, source]) => ({
      file: join(folder, name),
      text: readText(packageFile(`editors/${source}`), 1)
        .replace('spec: EDITOR', `spec: ${editor}`)
        .replaceAll('segsim-VERSION', `segsim-${VERSION}`),
    }));
  const needed = copiesOf({ 'suite.yaml': 'templates/suite.yaml', ...files });
  const remedy = 'Move it away, or give init another folder.';
  const taken = needed.filter(({ file }) => existsSync(file));
  if (taken.length > 0) throw new InputError(taken.map(({ file }) => ({ file, problem: 'it exists already', remedy })));
  const copies = [...needed, ...copiesOf(extras).filter(({ file }) => !existsSync(file))];
  for (const { file, text } of copies) writeWhole(file, text);
  return { files: copies.map(({ file }) => file), editor };
}
