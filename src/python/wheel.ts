// Run by `npm run wheel`: writes the Python package with the built engine inside as one wheel, to dist/ or a named folder.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { zipSync } from 'fflate';
import { globSync } from 'tinyglobby';
import { packageFile, VERSION } from '../base/package.js';
import { csvText } from '../formats/table.js';
import { optionTypes } from './option-types.js';

interface LockedPackage {
  readonly dev?: boolean;
  readonly optional?: boolean;
  readonly devOptional?: boolean;
}

const INFO = `segsim-${VERSION}.dist-info`;
/** Zip files hold a date, and a fixed one makes two builds equal. */
const DATE = new Date(2020, 0, 1);

const read = (path: string): Buffer => readFileSync(packageFile(path));
const found = (patterns: readonly string[], ignore: readonly string[] = []): string[] =>
  globSync(patterns, { cwd: packageFile('.'), ignore: ['**/__pycache__', ...ignore] }).sort();

const manifest: { description: string; license: string; keywords: string[]; files: string[] } = JSON.parse(
  read('package.json').toString(),
);

/** What npm would install. Optional packages are native code that only adds speed, and would tie the wheel to a platform. */
function engineFiles(): string[] {
  const locked: Record<string, LockedPackage> = JSON.parse(read('package-lock.json').toString()).packages;
  const needed = Object.entries(locked).filter(
    ([path, { dev, optional, devOptional }]) => path && !dev && !optional && !devOptional,
  );
  const unused = ['**/*.map', '**/*.d.{ts,mts,cts}'];
  return [
    ...found(
      ['package.json', 'LICENSE', ...manifest.files.filter((pattern) => !pattern.startsWith('!'))],
      ['**/*.map'],
    ),
    ...needed.flatMap(([path]) => found([`${path}/**`], [...unused, `${path}/node_modules`])),
  ];
}

const METADATA = `Metadata-Version: 2.1
Name: segsim
Version: ${VERSION}
Summary: ${manifest.description}
Keywords: ${manifest.keywords.join(',')}
License: ${manifest.license}
Classifier: Framework :: Pytest
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Requires-Dist: pandas>=1.3
Requires-External: node (>=20)
Description-Content-Type: text/markdown

${read('README.md')}`;

writeFileSync(packageFile('python/segsim/_options.pyi'), optionTypes());

const texts = {
  METADATA,
  WHEEL: 'Wheel-Version: 1.0\nGenerator: segsim\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  'entry_points.txt': '[console_scripts]\nsegsim = segsim.__main__:main\n\n[pytest11]\nsegsim = segsim.pytest_plugin\n',
};
const files = new Map<string, Buffer>([
  ...found(['python/segsim/*']).map((path) => [`segsim/${basename(path)}`, read(path)] as const),
  ...found(['editors/python/*.py']).map((path) => [basename(path), read(path)] as const),
  // Type checkers pass over a module that is a single file, unless it has a package of stubs.
  ['segsim_editor-stubs/__init__.pyi', read('editors/python/segsim_editor.py')],
  ...engineFiles().map((path) => [`segsim/engine/${path}`, read(path)] as const),
  [`${INFO}/LICENSE`, read('LICENSE')],
  ...Object.entries(texts).map(([name, text]) => [`${INFO}/${name}`, Buffer.from(text)] as const),
]);
const record = [...files].map(([path, bytes]) => [
  path,
  `sha256=${createHash('sha256').update(bytes).digest('base64url')}`,
  bytes.length,
]);
files.set(`${INFO}/RECORD`, Buffer.from(csvText([...record, [`${INFO}/RECORD`, '', '']])));

const folder = process.argv.at(2) ?? packageFile('dist');
const wheel = join(folder, `segsim-${VERSION}-py3-none-any.whl`);
mkdirSync(folder, { recursive: true });
writeFileSync(wheel, zipSync(Object.fromEntries(files), { mtime: DATE }));
console.log(wheel);
