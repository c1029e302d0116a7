// What happens to a baseline over time: updates, accepted findings, other editors and other releases.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { verdictJunit, verdictMarkdown } from '../../reports/verdict-ci.js';
import { testText } from '../../reports/verdict-text.js';
import { readStoredVerdict } from '../../src/gate/stored-verdict.js';
import { compare } from '../../src/workflows/compare.js';
import { testSuite } from '../../src/workflows/test.js';
import { scratch } from '../support/cli.js';
import { expectToFit } from '../support/schemas.js';
import { addCase, contentsOf, gate, repository, setFault, SUITE } from './support.js';

let original: string;
let first;
beforeAll(async () => {
  original = repository();
  first = await gate(original, { update: true });
});

function checkout(fault = 'none') {
  const folder = join(scratch(), 'moved');
  cpSync(original, folder, { recursive: true });
  setFault(folder, fault);
  return folder;
}

const json = (value) => JSON.parse(JSON.stringify(value));

describe('--update', () => {
  test('the first one compares nothing, and so passes nothing', () => {
    expect(first).toMatchObject({ verdict: 'pass', updated: true, replaced: null });
    expect(testText(first) + verdictMarkdown(first)).not.toMatch(/PASS/);
    expect(verdictJunit(first)).toContain('tests="3" failures="0" errors="0" skipped="3"');
    expect(testText(first)).toMatch(
      /^UPDATED: The baseline in .* now holds this run's 2 trials.*nothing was compared/s,
    );
  });

  test('a later one first says how the run compares, and still succeeds', async () => {
    const result = await gate(checkout('blob'), { update: true });
    expectToFit('testSuite.result', json(result));
    expect([result.verdict, result.replaced.verdict]).toEqual(['pass', 'fail']);
    expect(testText(result)).toMatch(/^Against the baseline that this run replaces:\n\nFAIL: [^]*\nUPDATED: /);
    expect(result.replaced.findings.find(({ check }) => check === 'lockstep').replay).toBeNull();
  });

  test("a new case, even one that sorts first, leaves the other trials' files untouched", async () => {
    const folder = checkout();
    const trials = join(folder, 'baseline/trials');
    const stamps = () => ['00000', '00001'].map((name) => statSync(join(trials, `${name}.json.gz`)).ino);
    const [before, stamped] = [contentsOf(trials), stamps()];
    addCase(folder, '0 first');
    await gate(folder, { update: true });
    expect([contentsOf(trials), stamps()]).toEqual([{ ...before, '00002.json.gz': expect.anything() }, stamped]);
    expect(await gate(folder, { expect: 'same' })).toMatchObject({ verdict: 'pass', cases: ['0 first', 'a', 'b c'] });
  });

  test('of two at once the second is refused, and the folder itself is never moved, as a mount point cannot be', async () => {
    const folder = checkout('blob');
    const { ino } = statSync(join(folder, 'baseline'));
    const both = await Promise.allSettled([0, 1].map(() => gate(folder, { update: true })));
    expect(both).toMatchObject([{ status: 'fulfilled' }, { reason: { message: expect.stringContaining('locked') } }]);
    expect([statSync(join(folder, 'baseline')).ino, readdirSync(join(folder, 'baseline'))]).toEqual([
      ino,
      ['run.json', 'trials'],
    ]);
    expect((await gate(folder, { expect: 'same' })).verdict).toBe('pass');
  });

  test('one that was killed while it moved its files is finished by the next reader', async () => {
    const folder = checkout();
    const at = (name: string) => join(folder, 'baseline', name);
    mkdirSync(at('.update/trials'), { recursive: true });
    for (const name of ['run.json', 'trials/00001.json.gz']) renameSync(at(name), at(`.update/${name}`));
    writeFileSync(at('.update/trials/00002.json.gz'), '');
    writeFileSync(at('trials/00002.json.gz'), 'of a case that is gone');
    expect((await compare(at(''), first.folder)).verdict).toBe('pass');
    expect(contentsOf(at(''))).toEqual(contentsOf(join(original, 'baseline')));
  });

  test('one with another editor says so in its first line', async () => {
    const { summary } = await gate(checkout(), { update: true, editors: ['slice-only'] });
    expect(summary).toContain('of the editor slice-only and no longer of ./tool.mjs');
  });

  test('an editor that fails at every edit makes none, though a case needs no edit', async () => {
    const folder = checkout('dead');
    addCase(folder, 'perfect', 0);
    expect(await gate(folder, { update: true })).toMatchObject({ verdict: 'fail', updated: false });
  });

  test('a test during which the baseline is replaced is refused', async () => {
    const folder = checkout();
    const onProgress = () => writeFileSync(join(folder, 'baseline/run.json'), '\n', { flag: 'a' });
    await expect(gate(folder, { onProgress })).rejects.toThrow('was updated during this test');
  });
});

test('an accepted finding is listed, counts again once it grows, and ends with an update', async () => {
  const folder = checkout('blob');
  const failed = await gate(folder);
  const ids = failed.findings.map(({ id }) => id);
  await expect(gate(folder, { accept: 'spike/tool/x', reason: 'no' })).rejects.toThrow(
    /no finding "spike\/tool\/x".*spike\/tool\/a/,
  );
  expect((await gate(folder, { accept: ids, reason: 'a known speck' })).verdict).toBe('pass');

  const again = await gate(folder);
  expect(again.accepted).toMatchObject(ids.map((id) => ({ id, reason: 'a known speck' })));
  expect(testText(again)).toMatch(/^PASS: Apart from 4 accepted findings, nothing shows.*accepted: a known speck/s);

  const file = join(folder, 'baseline/accepted.json');
  const stored = JSON.parse(readFileSync(file, 'utf8'));
  stored.findings[0].new *= 0.85;
  stored.findings[1].new *= 0.95;
  writeFileSync(file, JSON.stringify(stored));
  const grown = await compare(join(folder, 'baseline'), again.folder);
  expect(grown.findings.filter(({ check }) => check === 'spike')).toMatchObject([
    { id: ids[0], message: expect.stringContaining('has grown') },
  ]);

  expect(readStoredVerdict(again.folder)).toMatchObject({
    verdict: { accepted: json(again.accepted) },
    baseline: join(folder, 'baseline'),
  });
  expect(readStoredVerdict(failed.folder).answers[0]).toMatchObject({
    step: 4,
    mask: { runs: expect.any(Int32Array) },
  });
  await gate(folder, { update: true });
  expect([existsSync(file), readStoredVerdict(again.folder).baseline]).toEqual([false, null]);
});

describe('the editor that is tested', () => {
  test.each([
    ['the default', SUITE.replace(/editors.*/, '')],
    ["the suite's", SUITE.replace('./tool.mjs', 'slice-only')],
  ])('%s editor does not stand in for a forgotten --editor', async (which, suite) => {
    const folder = checkout();
    writeFileSync(join(folder, 'suite.yaml'), suite);
    await expect(gate(folder)).rejects.toThrow(
      `made with the editor ./tool.mjs, and this run would test ${which} editor`,
    );
  });

  test('another one on purpose is judged, and named', async () => {
    const { verdict, notes } = await gate(original, { editors: ['slice-only'] });
    expect([verdict, notes[0]]).toEqual([
      'pass',
      'The base was made with the editor ./tool.mjs, and this run with slice-only.',
    ]);
  });

  test('a suite without an edit does not pass an editor that always throws', async () => {
    const folder = checkout('dead');
    const { findings } = await gate(folder, {
      baseline: undefined,
      stop_at: 0.1,
      require: [{ measure: 'dice', at_least: 0.1 }],
    });
    expect(findings).toMatchObject([{ outcome: 'unsure', message: expect.stringContaining('no trial made an edit') }]);
  });
});

test.each([
  [{ accept: 'x' }, '--accept needs a reason'],
  [{ reason: 'x' }, '--reason goes with --accept'],
  [{ accept: 'x', reason: 'y', update: true }, '--accept does not go with --update'],
  [{ base_editor: 'slice-only', baseline: undefined }, '--base-editor needs a baseline'],
  [{ expect: 'nicer' }, 'no-worse'],
  [{ by: 'organ' }, 'no case has a tag "organ"'],
  [{ baseEditor: 'slice-only' }, 'Did you mean "base_editor"'],
])('the options %j are refused', async (options, message) => {
  await expect(gate(original, options)).rejects.toThrow(message);
});

test('a misspelt option is refused before anything else', async () => {
  await expect(compare('no', 'where', { margin: {} })).rejects.toThrow('Did you mean "margins"');
  await expect(testSuite({ baselin: 'x' })).rejects.toThrow('Did you mean "baseline"');
});
