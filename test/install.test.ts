// The package as users get it. It needs the registry and minutes, so it runs only where CI is set.
import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { ROOT, scratch } from './support/cli.js';
import { series, SYNTAX } from './support/dicom-files.js';
import { boxVolume, folderOf } from './support/volume-files.js';

if (!process.env.CI) console.warn('Skipping the tests that install the package: set CI=true to run them.');

const env = { ...process.env, NODE_EXTRA_CA_CERTS: process.env.CERTS_FOR_NPM };
const shell = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

const filesIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[]).map((name) => join(folder, name));

const PROGRAM = `
import { run, type RunResult } from 'segsim';
import type { Editor } from 'segsim/editor';

export const idle: Editor = { name: 'idle', accepts: ['sketch'], open: () => ({ edit: (mask) => mask }) };
const result: RunResult = await run({ cases: [{ generate: { small: true } }], steps: 2, out: 'from-code' });
console.log(result.trials[0].stop);`;

/** Installs into a new project, and checks that the command runs and has the bundled WebAssembly. */
function installed(spec: string) {
  const folder = folderOf({ 'package.json': '{ "type": "module" }' });
  shell(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', spec);
  folderOf(series(boxVolume([1, 1, 1], [2, 3, 4]), { syntax: SYNTAX.rle }), folder);
  const { labels } = JSON.parse(shell(folder, 'node_modules/.bin/segsim', 'inspect', 'ct', '--json'));
  expect(labels).toEqual({ 1: 24 });
  return folder;
}

/** The packages that the shipped code imports. The pages' code is bundled, and imports none. */
function importedIn(dist: string) {
  const sources = filesIn(dist).filter((file) => file.endsWith('.js') && !/[/\\](browser|pipelines)[/\\]/.test(file));
  const statement = /(?:^(?:import|export) [^'"\n=]*|\bimport\()['"]((?:@[\w-]+\/)?\w[\w.:-]*)[^'"]*['"]/gm;
  const names = sources.flatMap((file) => [...readFileSync(file, 'utf8').matchAll(statement)].map(([, name]) => name));
  return [...new Set(names)].filter((name) => !isBuiltin(name) && name !== 'segsim');
}

describe.skipIf(!process.env.CI)('the package', { timeout: 400_000 }, () => {
  test('from npm pack is small and whole: the demo runs, and TypeScript imports the library', () => {
    // Packing runs no script here, since a build would rewrite dist/ under the other tests.
    const packed = scratch();
    const name = shell(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', packed).trim();

    const folder = installed(join(packed, name));

    const modules = join(folder, 'node_modules');
    const packages = Object.keys(JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8')).packages);
    expect(packages.length).toBeLessThanOrEqual(80);
    expect(filesIn(modules).reduce((bytes, file) => bytes + lstatSync(file).size, 0)).toBeLessThan(70e6);
    const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    const imported = importedIn(join(modules, 'segsim/dist'));
    expect(imported).toContain('bullmq');
    expect(imported.filter((name) => !(name in dependencies))).toEqual([]);
    expect(readFileSync(join(modules, 'segsim/dist/src/formats/itk/LICENSES.txt'), 'utf8')).toContain('Apache License');

    expect(shell(folder, 'node_modules/.bin/segsim', 'demo', '--out', 'demo')).toContain('variational');
    expect(readFileSync(join(folder, 'demo/report.html'), 'utf8')).toContain('liver-lesion');

    writeFileSync(join(folder, 'program.ts'), PROGRAM);
    const options = [
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      '--lib',
      'es2023',
      '--skipDefaultLibCheck',
    ];
    const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
    shell(folder, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, ...types, 'program.ts');
    expect(shell(folder, process.execPath, 'program.js').trim()).toBe('step-limit');
  });

  // What the build makes is tested above. Here it is enough that npm runs it to its last step.
  test('from a git URL builds itself', () => {
    const folder = installed(`git+${pathToFileURL(ROOT).href}`);
    expect(readdirSync(join(folder, 'node_modules/segsim/dist'))).toContain('suite.schema.json');
  });
});
