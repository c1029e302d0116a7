import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { range } from '../../../src/base/collections.js';
import { writeVolume } from '../../../src/formats/write.js';
import { readLedger } from '../../../src/oracles/learned/ledger.js';
import { readOracle } from '../../../src/oracles/learned/model.js';
import { pairTableText } from '../../../src/oracles/learned/pair-file.js';
import { toDense } from '../../../src/volume/dense.js';
import { openRun } from '../../../src/runs/open.js';
import { addRunToLedger } from '../../../src/workflows/oracle/add-run.js';
import { judgeVersion } from '../../../src/workflows/oracle/judge.js';
import { studyOracles, trainOracle, writePairs } from '../../../src/workflows/oracle/learn.js';
import { expectRefusal, ROOT, scratch, segsim } from '../../support/cli.js';
import { expectToFit } from '../../support/schemas.js';
import { boxVolume, nifti } from '../../support/volume-files.js';
import { bar, fileWith, GRID, ledgerOf, quiet, uniform } from './support.js';

/** As the first release wrote them. Never make these anew: users hold such files. */
const STORED = join(ROOT, 'test/oracles/learned/format-1');
/** Consistent above a Dice of 0.82. */
const model = join(STORED, 'model.json');

describe('train', () => {
  test('learns from a ledger, and the model judges the next version', () => {
    const rows = range(60).flatMap((n) => [
      `c${n},v1,20.nii,correct`,
      `c${n},v2,${n % 2 ? 18 + (n % 3) : 8 + (n % 5)}.nii,${n % 2 ? 'correct' : 'incorrect'}`,
    ]);
    const [ledger, cwd] = [ledgerOf(...rows, 'c1,v3,19.nii,', 'c3,v3,7.nii,'), scratch()];
    const trained = segsim(['oracle', 'train', ledger, '--out', 'm.json', '--json'], { cwd });
    expect(JSON.parse(trained.stdout)).toMatchObject({ training_accuracy: 1, size: 2, doubts: [] });
    expect(JSON.parse(trained.stdout).text).toMatch(/: consistent \(30\/0\)/);
    expectToFit('trainOracle.result', JSON.parse(trained.stdout));
    expect(readdirSync(cwd)).toEqual(['m.html', 'm.json']);
    const judged = segsim(['oracle', 'judge', ledger, '--model', 'm.json', '--candidate', 'v3'], { cwd });
    expect(judged.stdout).toMatch(/c1 +correct +.*beside the correct v2\nc3 +incorrect/);
    expect(judged.status).toBe(1);
  });

  const tableOf = (count: number, row: (n: number) => string) =>
    fileWith(`case,x,class\n${range(count).map(row).join('\n')}`);

  test.each([
    ['too few pairs to learn from: 6', tableOf(6, (n) => `${n},${n},${n % 2}`)],
    ['only one class', tableOf(30, (n) => `${n},${n},consistent`)],
    ['too few cases', tableOf(30, (n) => `a,${n},${n % 2}`)],
    ['too few pairs to learn from: none', ledgerOf('a,v1,5.nii,incorrect', 'a,v2,6.nii,incorrect')],
  ])('refuses with "%s"', async (message, file) => {
    await expect(trainOracle(file, quiet)).rejects.toThrow(message);
  });

  test('says that a model is weak, and says so again wherever it is used', async () => {
    const out = join(scratch(), 'model.json');
    await trainOracle(
      tableOf(20, (n) => `${n},1,${n < 3 ? 'inconsistent' : 'consistent'}`),
      { out, ...quiet },
    );
    const warnings: string[] = [];
    readOracle(out, (warning) => warnings.push(warning));
    expect(warnings.join('\n')).toMatch(/20 pairs are too few.*\n.*"inconsistent": 3.*\n.*too weak to trust.*85.0%/);
  });
});

describe('masks of several labels', () => {
  /** In `12.nii`, a bar of length 12 has label 2, inside one of length 24 with label 1. */
  function labelled(...rows: string[]) {
    const ledger = ledgerOf(...rows);
    for (const name of readdirSync(join(ledger, '..')).filter((file) => file.endsWith('.nii'))) {
      const inner = toDense(bar(parseInt(name)));
      const data = toDense(bar(24)).map((set, offset) => set + inner[offset]);
      writeVolume(join(ledger, '..', name), { size: GRID.size, data }, GRID);
    }
    return ledger;
  }
  const judged = range(12).flatMap((n) => [
    `c${n},v1,20.nii,correct`,
    `c${n},v2,${n % 2 ? '19.nii,correct' : '8.nii,incorrect'}`,
  ]);

  async function outcome(ledger: string, options) {
    const warnings: string[] = [];
    const { cases } = await judgeVersion(ledger, { candidate: 'v3', warn: (text) => warnings.push(text), ...options });
    return [cases.map(({ verdict }) => verdict), warnings.filter((text) => text.includes('--label'))];
  }

  test('are judged by the label of training, unless another is asked for', async () => {
    const [ledger, out] = [labelled(...judged, 'c1,v3,7.nii,'), join(scratch(), 'model.json')];
    await trainOracle(ledger, { out, label: 2, attributes: 'simple', ...quiet });
    expect(await outcome(ledger, { model: out, label: undefined })).toEqual([['incorrect'], []]);
    expect(await outcome(ledger, { model: out, label: 2 })).toEqual([['incorrect'], []]);
    expect(await outcome(ledger, { model: out, label: '1+2' })).toEqual([
      ['correct'],
      [`${out}: masks are now read with --label "1+2", but in training with --label 2.`],
    ]);
  });

  test('give a table that says what it lacks, and a model that stores what train was told', async () => {
    const [table, warnings] = [join(scratch(), 'pairs.csv'), [] as string[]];
    await writePairs(labelled(...judged), table, { label: 2, odetExponent: 1, warn: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringContaining('does not record --label 2 --odet-exponent 1')]);
    const stored = async (options) => (await trainOracle(table, { ...options, ...quiet })).model.masks;
    expect([await stored({}), await stored({ label: 2 })]).toEqual([undefined, { label: 2 }]);
  });

  test('are empty where a case lacks a label that another has', async () => {
    const ledger = labelled('none,v1,0.nii,correct', 'none,v3,0.nii,', 'some,v1,20.nii,correct', 'some,v3,0.nii,');
    expect(await outcome(ledger, { model, label: 2 })).toEqual([['correct', 'incorrect'], []]);
  });
});

test('study compares nine sets, and finds that the simple measures alone know the class', async () => {
  const { rows } = uniform(50, 3, ([dice]) => dice > 0.5);
  const [table, out] = [fileWith(pairTableText('.csv', { attributes: ['dice', 'avd', 'sodi'], rows })), scratch()];
  const { sets, results, tests } = await studyOracles(table, { out, learners: ['c45', 'part'], ...quiet });
  expect(sets.map(({ label }) => label)).toEqual(['OV', 'OVC', 'OVW', 'G', 'GC', 'GW', 'A', 'AC', 'AW']);
  expect(sets.at(-1)!.attributes).toEqual(['dice']);
  expect(results.filter(({ accuracy }) => accuracy < 0.9).map(({ set }) => set)).toEqual([
    'G',
    'G',
    'GC',
    'GC',
    'GW',
    'GW',
  ]);
  const found = tests.filter(({ p, a }) => p < 0.01 && a.endsWith('c45')).map(({ a, b }) => `${a}, ${b}`);
  expect(found).toEqual(['G c45, OV c45', 'A c45, G c45']);
  expect(readdirSync(out)).toEqual(['accuracy.svg', 'auc.svg', 'study.csv', 'study.html']);
});

describe('judge', () => {
  const verdictsOn = async (ledger: string, options = {}) =>
    (await judgeVersion(ledger, { model, candidate: 'new', ...quiet, ...options })).cases.map(({ verdict }) => verdict);

  test('a model and a ledger of format 1 keep their meaning, and the exit code follows the verdict', () => {
    const cwd = scratch();
    cpSync(STORED, cwd, { recursive: true });
    const judge = (...flags: string[]) =>
      segsim(['oracle', 'judge', 'ledger.csv', '--model', 'model.json', '--candidate', 'v3', '--json', ...flags], {
        cwd,
      });
    const { stdout, status } = judge();
    expectToFit('judgeVersion.result', JSON.parse(stdout));
    expect(JSON.parse(stdout).cases.map((each) => [each.case, each.verdict])).toEqual([
      ['kept', 'correct'],
      ['broken', 'incorrect'],
      ['still wrong', 'incorrect'],
      ['changed', 'unknown'],
    ]);
    expect([status, judge('--pass-rate', '0.5').status, judge('--pass-rate', '0.25').status]).toEqual([1, 3, 0]);
  });

  test('the policies differ, and neither heeds a later version or a verdict of the oracle', async () => {
    const earlier = ['a,1,20.nii,correct', 'a,2,19.nii,correct', 'a,3,18.nii,incorrect', 'a,4,20.nii,correct,oracle'];
    const ledger = ledgerOf(...earlier, 'a,new,20.nii,', 'a,later,20.nii,incorrect');
    expect([await verdictsOn(ledger), await verdictsOn(ledger, { policy: 'latest' })]).toEqual([
      ['correct'],
      ['incorrect'],
    ]);
  });

  test('an option that is undefined has its default', async () => {
    const options = { model, candidate: 'new', passRate: undefined, maxError: undefined, ...quiet };
    expect((await judgeVersion(ledgerOf('a,old,9.nii,correct', 'a,new,9.nii,'), options)).verdict).toBe('correct');
  });

  test.each([
    ['lacks 1 case', ['a,v1,9.nii,correct', 'b,v1,9.nii,correct', 'a,v2,9.nii,correct', 'a,new,9.nii,']],
    [
      'in the order new, old',
      ['a,new,9.nii,', 'b,old,9.nii,correct', 'b,new,9.nii,', 'c,old,9.nii,correct', 'c,new,9.nii,'],
    ],
    ['"incorrect" is now correct', ['a,old,9.nii,correct', 'a,new,9.nii,incorrect,oracle']],
  ])('warns: %s', async (words, rows) => {
    const warnings: string[] = [];
    await verdictsOn(ledgerOf(...rows), { write: true, warn: (text) => warnings.push(text) });
    expect(warnings.join()).toContain(words);
  });

  test('an empty mask is consistent only with another', async () => {
    const rows = [
      [0, 0],
      [0, 9],
      [9, 0],
    ].flatMap(([old, now], n) => [`${n},old,${old}.nii,correct`, `${n},new,${now}.nii,`]);
    expect(await verdictsOn(ledgerOf(...rows))).toEqual(['correct', 'incorrect', 'incorrect']);
  });

  test("--write records the oracle's verdicts as its own, and leaves a person's alone", async () => {
    const ledger = ledgerOf(
      'a,old,20.nii,correct',
      'b,old,20.nii,correct',
      'a,new,9.nii,',
      'b,new,9.nii,correct,Kim',
      'c,new,9.nii,',
    );
    expect(await verdictsOn(ledger, { write: true })).toEqual(['incorrect', 'correct', 'unknown']);
    expect(readFileSync(ledger, 'utf8')).toMatch(
      /\na,new,9.nii,incorrect,oracle\nb,new,9.nii,correct,Kim\nc,new,9.nii,,\n$/,
    );
  });

  test("the paper's tree comes with a warning, and an unknown version with a suggestion", () => {
    const judge = (version: string) =>
      segsim([
        'oracle',
        'judge',
        ledgerOf('a,first,9.nii,correct', 'a,second,9.nii,'),
        '--model',
        'paper',
        '--candidate',
        version,
      ]);
    expect(judge('second')).toMatchObject({ status: 0, stderr: expect.stringContaining('left ventricles') });
    expectRefusal(judge('secnd'), 'no version "secnd"', 'second');
  });

  test.each([
    ['format version 3', (stored) => ({ ...stored, version: 3 })],
    ['not a model', () => ({ name: 'something else' })],
    ['leave some values undecided', (stored) => ({ ...stored, rules: stored.rules.slice(1) })],
    ['classes are a, b', (stored) => ({ ...stored, classes: ['a', 'b'] })],
    ['"petals", which is not a measure', (stored) => JSON.parse(JSON.stringify(stored).replaceAll('dice', 'petals'))],
  ])('refuses a model with "%s"', (message, change) => {
    const file = fileWith(JSON.stringify(change(JSON.parse(readFileSync(model, 'utf8')))), 'model.json');
    expect(() => readOracle(file, quiet.warn)).toThrow(message);
  });
});

test('a run marks the steps that the model accepts, and its masks get the same verdicts in a ledger', async () => {
  const cwd = scratch();
  writeVolume(join(cwd, 'reference.nii'), bar(22), GRID);
  writeVolume(join(cwd, 'initial.nii'), bar(8), GRID);
  const flags = [
    '--reference',
    'reference.nii',
    '--initial',
    'initial.nii',
    '--editor',
    'slice-only',
    '--user',
    'volume',
  ];
  const ran = segsim(['run', ...flags, '--oracle', model, '--out', 'run'], { cwd });
  expect(ran.status, ran.stderr).toBe(0);
  const [{ steps }] = openRun(join(cwd, 'run')).trials();
  const accepted = steps.map(({ accepted }) => accepted);
  expect(accepted).toEqual(steps.map(({ measures }) => measures.dice! > 0.82));
  expect(new Set(accepted).size).toBe(2);

  const [ledger, options] = [join(cwd, 'kept/ledger.csv'), { steps: [...steps.keys()], withReference: true }];
  addRunToLedger(join(cwd, 'run'), ledger, options);
  expect(addRunToLedger(join(cwd, 'run'), ledger, options).size, 'a second time').toBe(0);
  for (const [as, message] of [
    ['RUN', 'is spelt "run step 0"'],
    ['Reference', "the references' version"],
  ]) {
    expect(() => addRunToLedger(join(cwd, 'run'), ledger, { ...options, as })).toThrow(message);
  }
  expect(() => addRunToLedger(join(cwd, 'run'), ledger, { as: ' ' })).toThrow('has no name');
  const [reference, ...versions] = readLedger(ledger).versions;
  const judged = await Promise.all(versions.map((candidate) => judgeVersion(ledger, { model, candidate, ...quiet })));
  expect([reference, versions[0]]).toEqual(['reference', 'run step 0']);
  expect(judged.map(({ verdict }) => verdict === 'correct')).toEqual(accepted);
});

test('a run on one channel of an image gives a ledger that can be judged', async () => {
  const [cwd, box] = [scratch(), boxVolume([2, 3, 1], [9, 8, 3])];
  const cases = [{ name: 'a', image: 'series.nii', channel: 1, reference: 'box.nii', initial: 'box.nii' }];
  writeFileSync(join(cwd, 'box.nii'), nifti(box));
  writeFileSync(join(cwd, 'series.nii'), nifti(box, { lengths: [14, 11, 4, 2] }));
  writeFileSync(join(cwd, 'suite.yaml'), JSON.stringify({ cases }));
  const ran = segsim(['run', 'suite.yaml', '--editor', 'slice-only', '--user', 'volume', '--out', 'run'], { cwd });
  expect(ran.status, ran.stderr).toBe(0);
  const ledger = join(cwd, 'ledger.csv');
  addRunToLedger(join(cwd, 'run'), ledger, { withReference: true });
  expect((await judgeVersion(ledger, { model, candidate: 'run', ...quiet })).verdict).toBe('correct');
});
