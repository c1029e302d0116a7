// The structure measures, the forest, abstaining by a precision, groups, and several reviewers.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { range } from '../../../src/base/collections.js';
import { seededRandom } from '../../../src/base/random.js';
import { writeVolume } from '../../../src/formats/write.js';
import { abstentionAt, abstentionsOf } from '../../../src/oracles/learned/abstention.js';
import { examplesOf } from '../../../src/oracles/learned/examples.js';
import { acceptor, judgeBeside } from '../../../src/oracles/learned/in-simulation.js';
import { forest } from '../../../src/oracles/learned/learners/forest.js';
import { readModel } from '../../../src/oracles/learned/model.js';
import { readPairTable } from '../../../src/oracles/learned/pair-file.js';
import { predictionsOf } from '../../../src/oracles/learned/prediction.js';
import { measureStructure } from '../../../src/oracles/learned/structure.js';
import { accuracyOf } from '../../../src/oracles/learned/validation.js';
import { sha256 } from '../../../src/runs/manifest.js';
import { toDense } from '../../../src/volume/dense.js';
import { plainGrid } from '../../../src/volume/grid.js';
import { union } from '../../../src/volume/mask-algebra.js';
import { judgeVersion, reviewerAgreement } from '../../../src/workflows/oracle/judge.js';
import { trainOracle, writePairs } from '../../../src/workflows/oracle/learn.js';
import { ROOT, segsim } from '../../support/cli.js';
import { expectToFit } from '../../support/schemas.js';
import { block, maskWhere } from '../../support/shapes.js';
import { asExamples, fileWith, ledgerOf, ledgerWith, quiet, uniform } from './support.js';

const GRID = plainGrid([30, 12, 8], [0.5, 1, 4]);
const RELEASED_MODEL = join(ROOT, 'test/oracles/learned/format-1/model.json');

/** A lung of this length with label 1, and beside it a nodule of that length with label 2. */
const chest = (lung: number, nodule: number) =>
  new Map([
    [1, maskWhere(GRID.size, ([x, y, z]) => x < lung && y < 8 && z < 6)],
    [2, maskWhere(GRID.size, ([x, y, z]) => x < nodule && y === 10 && z === 2)],
  ]);

test('the structure measures of a missed nodule, a short lung and a speck', () => {
  const masks = chest(18, 0);
  masks.set(1, union(masks.get(1)!, block(GRID.size, [28, 0, 7], [28, 0, 7])));
  expect(measureStructure(masks, chest(20, 4), GRID)).toEqual({
    worst_label_dice: 0,
    missed_objects: 1,
    invented_objects: 1,
    largest_error_mm3: 2 * 96,
    largest_error_share: 1,
    changed_mm3: 2 * (96 + 4 + 1),
    errors: 3,
    error_slices: 7,
  });
  expect(measureStructure(chest(0, 0), chest(0, 0), GRID)).toMatchObject({ worst_label_dice: 1, largest_error_mm3: 0 });
});

describe('a forest on label maps', () => {
  // Reviewers reject a missed nodule, and do not mind a lung that is a little short.
  const lengths = range(24).map((n) => [20 - (n % 3), n % 2 ? 4 : 0]);
  const rows = lengths.flatMap(([lung, nodule], n) => [
    `c${n},v1,20-4.nrrd,correct,p${n >> 1}`,
    `c${n},v2,${lung}-${nodule}.nrrd,${nodule ? 'correct' : 'incorrect'},`,
  ]);
  const ledger = ledgerWith(
    ['case,version,mask,verdict,Group', ...rows, 'c0,v3,20-0.nrrd,,', 'c1,v3,18-4.nrrd,,'].join('\n'),
  );
  const out = join(dirname(ledger), 'model.json');
  const settings = { attributes: 'structure', label: 'all', ...quiet } as const;
  let trained;

  beforeAll(async () => {
    for (const [lung, nodule] of lengths) {
      const [one, two] = [...chest(lung, nodule).values()].map((mask) => toDense(mask));
      const data = one.map((set, at) => set + 2 * two[at]);
      writeVolume(join(dirname(ledger), `${lung}-${nodule}.nrrd`), { size: GRID.size, data }, GRID);
    }
    trained = await trainOracle(ledger, { ...settings, learner: 'forest', min_leaf: 2, precision: 0.8, out });
  });

  test('sees the missed nodule, and keeps each patient in one fold', () => {
    expectToFit('trainOracle.result', JSON.parse(JSON.stringify(trained)));
    expect(trained).toMatchObject({ auc: 1, abstention: { precision: 0.8, right: 1 } });
    expect(trained.model.training).toMatchObject({ rows: 24, cases: 12, grouped: true });
    expect(readModel(out)).toEqual(trained.model);
  });

  test('judges a version, and abstains where more precision is asked than it can show', async () => {
    const verdictsAt = async (options) =>
      (await judgeVersion(ledger, { model: out, candidate: 'v3', ...quiet, ...options })).cases.map(
        (each) => each.verdict,
      );
    expect(await verdictsAt({ precision: 0.5 })).toEqual(['incorrect', 'correct']);
    expect(await verdictsAt({ precision: 0.99 })).toEqual(['unknown', 'unknown']);
    await expect(verdictsAt({ precision: 0.9, max_error: 0.2 })).rejects.toThrow('two rules for abstaining');
    await expect(verdictsAt({ precision: 0.9, model: 'paper' })).rejects.toThrow('has not learned when to abstain');
  });

  test('accepts the label maps of a simulation as a reviewer would', () => {
    const accepts = acceptor(trained.model, chest(20, 4), GRID);
    expect([accepts(chest(19, 4)), accepts(chest(20, 0))]).toEqual([true, false]);
  });

  test.each(['pairs.csv', 'pairs.arff'])('its groups come back from %s', async (name) => {
    const file = join(dirname(ledger), name);
    const table = await writePairs(ledger, file, settings);
    expect(table.rows[3]).toMatchObject({ case: 'c3', group: 'p1' });
    expect(readPairTable(file)).toEqual(table);
  });

  test('joined labels get a warning', async () => {
    const warnings: string[] = [];
    await writePairs(ledger, `${out}.csv`, { attributes: 'structure', warn: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringContaining('With --label all')]);
  });
});

test('a model of single masks has to accept each label of a label map', () => {
  const model = readModel(RELEASED_MODEL);
  expect([chest(19, 4), chest(20, 1)].map(acceptor(model, chest(20, 4), GRID))).toEqual([true, false]);
  expect(judgeBeside(model, chest(20, 1), chest(20, 4), GRID).verdict).toBe('incorrect');
});

test('a forest never learns that more of a difference is better, unless the attribute is no measure', () => {
  const rows = range(40).map((n) => ({ values: [n], class: n < 20 ? 'inconsistent' : 'consistent' }));
  const accuracyOn = (attribute) => {
    const examples = examplesOf([attribute], rows);
    return accuracyOf(predictionsOf(forest(examples, { minLeaf: 4, seed: 1 }), examples));
  };
  expect(['dice', 'height', 'errors', 'rmssd'].map(accuracyOn)).toEqual([1, 1, 0.5, 0.5]);
});

describe("a forest's own held-out predictions", () => {
  test('tell how it does on new rows', () => {
    const inCorner = ([a, , c]: number[]) => a > 0.4 && c < 0.6;
    const learned = forest(asExamples(uniform(120, 4, inCorner)), { minLeaf: 2, seed: 1 });
    const onNew = accuracyOf(predictionsOf(learned, asExamples(uniform(500, 4, inCorner, 2))));
    expect(onNew).toBeGreaterThan(0.9);
    expect(accuracyOf(learned.heldOut!)).toBeCloseTo(onNew, 1);
  });

  test('show no skill on copies of random rows, if the copies are in one group', () => {
    const random = seededRandom('classes');
    const { attributes, rows } = uniform(30, 3, () => random.uniform() < 0.5);
    const accuracyWith = (groupOf) => {
      const copies = rows.flatMap((row, n) => range(4).map((copy) => ({ ...row, group: groupOf(n, copy) })));
      return accuracyOf(forest(examplesOf(attributes, copies), { minLeaf: 1, isLeafFixed: true, seed: 1 }).heldOut!);
    };
    expect(accuracyWith((n) => `${n}`)).toBeLessThan(0.7);
    expect(accuracyWith((n, copy) => `${n} ${copy}`)).toBeGreaterThan(0.9);
  });
});

test("cutoffs come from a fold's other rows, and its own rows say what they spare", () => {
  const some = (count, p, truth) => range(count).map(() => ({ truth, label: +(p < 0.5), probabilities: [p, 1 - p] }));
  // From 0.95 on, 9 of 9 + 1 are right; from 0.75 on, 12 of 14 + 1. The other class has 3 of 3 + 1.
  const heldOut = [...some(9, 0.95, 0), ...some(3, 0.75, 0), ...some(2, 0.75, 1), ...some(3, 0.25, 1)];
  const tested = [...some(1, 0.96, 0), ...some(1, 0.96, 1), ...some(1, 0.8, 0), ...some(1, 0.1, 1)];
  const abstention = abstentionsOf(heldOut, [{ heldOut, tested }], 2);
  expect([0.75, 0.8, 0.895, 0.91].map((precision) => abstentionAt({ abstention }, precision))).toEqual([
    { precision: 0.75, cutoffs: [0.625, 0.625], spared: 1, right: 3 / 4 },
    { precision: 0.8, cutoffs: [0.625, null], spared: 3 / 4, right: 2 / 3 },
    { precision: 0.9, cutoffs: [0.85, null], spared: 1 / 2, right: 1 / 2 },
    { precision: 0.91, cutoffs: [null, null], spared: 0, right: null },
  ]);
});

test('a tree learns when to abstain too', async () => {
  // The class is plain at both ends, and a toss-up between them.
  const rows = range(150).map((n) => `${Math.floor(n / 50)},${n < 50 || (n < 100 && n % 2) ? 'yes' : 'no'}`);
  const { abstention } = await trainOracle(fileWith(['x,class', ...rows].join('\n')), { precision: 0.95, ...quiet });
  expect(abstention!.spared).toBeLessThan(0.67);
  expect(abstention!.spared).toBeGreaterThan(0.2);
  expect(abstention!.right).toBe(1);
});

test.each([
  ['no group', '', 1],
  ['one group', 'p', 0],
])('two cases of one image with %s get a warning in training, or none', async (_, group, count) => {
  const rows = range(10).flatMap((n) => [
    `c${n},v1,20.nii,correct,${n < 2 ? `20.nii,${group}` : ','}`,
    `c${n},v2,${n % 2 ? '19.nii,correct' : '9.nii,incorrect'},,`,
  ]);
  const warnings: string[] = [];
  const ledger = ledgerWith(['case,version,mask,verdict,image,group', ...rows].join('\n'));
  await trainOracle(ledger, { attributes: 'simple', warn: (text) => warnings.push(text) });
  expect(warnings.filter((text) => text.includes('"c0" and "c1" share an image'))).toHaveLength(count);
});

test('a column of numbers called group stays an attribute in a table without cases', () => {
  expect(readPairTable(fileWith('group,x,class\n1,2,a\n')).attributes).toEqual(['group', 'x']);
  expect(readPairTable(fileWith('x,group\n1,a\n')).rows).toEqual([{ values: [1], class: 'a' }]);
});

describe('several reviewers', () => {
  // Kim and Lee agree on a, b and c. The model accepts a bar of 18 beside one of 20, and rejects one of 9.
  const said = {
    a: [18, 'correct', 'correct'],
    b: [18, 'correct', 'correct'],
    c: [9, 'incorrect', 'incorrect'],
    d: [9, 'correct', 'incorrect'],
  };
  const ledger = ledgerOf(
    ...Object.entries(said).flatMap(([name, [length, kim, lee]]) => [
      `${name},v1,20.nii,correct,reference`,
      `${name},v2,${length}.nii,${kim},Kim`,
      `${name},v2,${length}.nii,${lee},Lee`,
    ]),
  );

  test("are compared with each other, and with the oracle's verdicts", async () => {
    const { pairs, people, oracle, disputed } = await reviewerAgreement(ledger, { model: RELEASED_MODEL, ...quiet });
    expect(pairs).toEqual([
      { a: 'Kim', b: 'Lee', pairs: 4, agreement: 0.75, kappa: 0.5 },
      { a: 'Kim', b: 'oracle', pairs: 4, agreement: 0.75, kappa: 0.5 },
      { a: 'Lee', b: 'oracle', pairs: 4, agreement: 1, kappa: 1 },
    ]);
    expect([people!.agreement, people!.kappa, oracle!.agreement]).toEqual([0.75, 0.5, 7 / 8]);
    expect(disputed).toMatchObject([{ case: 'd', oracle: 'incorrect' }]);
  });

  test('do not count a reference among them', async () => {
    const withReference = ledgerOf('a,reference,20.nii,correct,reference', 'a,v2,20.nii,correct,Kim');
    expect(await reviewerAgreement(withReference)).toMatchObject({ reviewers: [{ name: 'Kim' }], people: null });
  });

  test('each teach, and a tie has no verdict', async () => {
    const { rows } = await writePairs(ledger, `${ledger}.arff`, { attributes: 'simple', ...quiet });
    expect(rows.filter((row) => row.case === 'd').map((row) => row.class)).toEqual(['consistent', 'inconsistent']);
    const { cases } = await judgeVersion(ledger, { model: RELEASED_MODEL, candidate: 'v2', ...quiet });
    expect(cases.map(({ verdict }) => verdict)).toEqual(['correct', 'correct', 'incorrect', 'unknown']);
    expect(cases[3].rule).toContain('Kim: correct, Lee: incorrect');
  });

  const table = fileWith(['dice,class', ...range(20).map((n) => `${n},${n < 10 ? 'a' : 'b'}`)].join('\n'));

  test.each([
    ['reviewerAgreement', ['agreement', ledger, '--model', RELEASED_MODEL]],
    ['writePairs', ['pairs', ledger, '--out', 'pairs.csv', '--attributes', 'structure', '--label', 'all']],
    ['showOracle', ['show', RELEASED_MODEL]],
    ['studyOracles', ['study', table, '--learners', 'c45', '--attributes', 'simple', 'structure']],
    ['addRunToLedger', ['add', join(ROOT, 'test/fixtures/hunt-format-1/run'), 'new.csv', '--with-reference']],
  ])('--json fits the schema of %s', (name, args) => {
    const { stdout, stderr, status } = segsim(['oracle', ...args, '--json']);
    expect(status, stderr).toBe(0);
    expectToFit(`${name}.result`, JSON.parse(stdout));
  });
});

test('a model of version 1 knows nothing of the measures added since, and keeps the hash that runs have stored', () => {
  expect(readFileSync(RELEASED_MODEL, 'utf8')).not.toMatch(/worst_label_dice|surface_dice/);
  const model = readModel(RELEASED_MODEL);
  expect(sha256(JSON.stringify(model))).toBe('422b4599f902dd39d89ea88d828af23e74f23b9c5574b5b91a4379a91e6df652');
  const accepts = acceptor(model, new Map([[1, chest(20, 0).get(1)!]]), GRID);
  expect([19, 9].map((length) => accepts(new Map([[1, chest(length, 0).get(1)!]])))).toEqual([true, false]);
});
