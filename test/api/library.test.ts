// What the package exports is promised for every later release, so any change to it has to show in a review.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import * as segsim from '../../src/index.js';
import { ROOT, segsim as command } from '../support/cli.js';
import { expectToFit } from '../support/schemas.js';
import { declarationsOf } from './declarations.js';

const schemaFile = (name) => join(ROOT, `dist/schemas/${name}.schema.json`);
const schemas = readdirSync(join(ROOT, 'dist/schemas')).map((file) => file.replace('.schema.json', ''));
const workflows = Object.keys(segsim).filter((name) => !['InputError', 'levels'].includes(name));

/** What comes before the options, for the functions that take more than options. None of these files exists. */
const FIRST_ARGUMENTS = {
  addRunToLedger: ['run', 'ledger.csv'],
  checkEditor: ['slice-only'],
  compare: ['base', 'new'],
  fit: [['run']],
  init: ['folder'],
  inspect: ['scan.nii'],
  judgeVersion: ['ledger.csv'],
  measure: ['a.nii', 'b.nii'],
  measureTable: ['a', 'b'],
  merge: [['shard']],
  reviewerAgreement: ['ledger.csv'],
  showOracle: ['paper'],
  reviewMasks: ['ledger.csv'],
  studyOracles: ['ledger.csv'],
  trainOracle: ['ledger.csv'],
  writePairs: ['ledger.csv', 'pairs.csv'],
};

const refusalOf = (name, options) =>
  (async () => segsim[name](...(FIRST_ARGUMENTS[name] ?? []), options))().then(
    () => expect.unreachable(`${name} took ${JSON.stringify(options)}`),
    (error) => error,
  );

test('every function has a schema of its result, and one of its options', () => {
  expect(workflows.filter((name) => !schemas.includes(`${name}.result`))).toEqual([]);
  expect(workflows.filter((name) => !schemas.includes(`${name}.options`))).toEqual([]);
});

test.each(workflows)('%s refuses each option when it is misspelt, and names the right one', async (name) => {
  const { properties } = JSON.parse(readFileSync(schemaFile(`${name}.options`), 'utf8'));
  for (const key of Object.keys(properties).filter((each) => !properties[each].deprecated)) {
    const error = await refusalOf(name, { [key[0] + key]: 1 });
    expect(error).toBeInstanceOf(segsim.InputError);
    expect(error.message).toContain(`Did you mean "${key}"?`);
  }
});

test.each([
  { name: 'report', options: { runs: ['run'], noImages: true }, words: '"images"' },
  { name: 'replay', options: { run: 'run', step: 1, out: 'out', editr: 'slice-only' }, words: '"editor"' },
  { name: 'run', options: { gate: { spike_m: 1 } }, words: '"spike_mm"' },
  { name: 'run', options: { cases: [{ refrence: 'a.nii' }] }, words: '"reference"' },
  { name: 'run', options: { images: 'false' }, words: 'images: expected boolean' },
  { name: 'measure', options: { tolerance: 1, toleranceMm: 2 }, words: 'two spellings' },
  { name: 'run', options: 'suite.yaml', words: 'no object' },
])('$name refuses $options', async ({ name, options, words }) => {
  expect((await refusalOf(name, options)).message).toContain(words);
});

describe('with --json', () => {
  test.each([
    { args: ['run', 'absent.yaml'], file: 'absent.yaml', cause: /no such file/ },
    { args: ['run', '--steps', 'many'], file: null, cause: /--steps/ },
    { args: ['mesure'], file: null, cause: /unknown/ },
  ])('$args prints its error as JSON too', ({ args, file, cause }) => {
    const { status, stdout, stderr } = command([...args, '--json']);
    expect([status, stderr.length > 0]).toEqual([2, true]);
    expectToFit('error', JSON.parse(stdout));
    expect(JSON.parse(stdout).error).toMatchObject({ file, cause: expect.stringMatching(cause) });
  });

  test('every command and subcommand has the flag', async () => {
    const { Command } = await import('commander');
    const { COMMANDS } = await import('../../src/cli/command-list.js');
    const leaves = (each) => (each.commands.length > 0 ? each.commands.flatMap(leaves) : [each]);
    for (const name of Object.keys(COMMANDS)) {
      const defined = new Command(name);
      (await import(join(ROOT, `src/cli/commands/${name}.ts`))).define(defined);
      for (const leaf of leaves(defined))
        expect(
          leaf.options.map(({ long }) => long),
          leaf.name(),
        ).toContain('--json');
    }
  });
});

let declared: ReturnType<typeof declarationsOf>;

describe.each(['segsim', 'segsim-editor'].map((name, index) => ({ name, index })))(
  'the module $name',
  ({ name, index }) => {
    beforeAll(() => {
      declared ??= declarationsOf(['index', 'editing/editor'].map((file) => join(ROOT, `dist/src/${file}.d.ts`)));
    });

    test('declares what is pinned', () => expect(declared[index].text).toMatchFileSnapshot(`${name}.api.txt`));

    test('has a line for every export in docs/api.md', () => {
      const lines = readFileSync(join(ROOT, 'docs/api.md'), 'utf8');
      expect(declared[index].names.filter((each) => !new RegExp(`^\\| [^|]*\`${each}\\b`, 'm').test(lines))).toEqual(
        [],
      );
    });
  },
);
