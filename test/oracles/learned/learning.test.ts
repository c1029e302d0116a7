import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { range } from '../../../src/base/collections.js';
import { seededRandom } from '../../../src/base/random.js';
import { mean, sum } from '../../../src/base/summary-statistics.js';
import { correlationsOf, exhaustiveSearch, merit } from '../../../src/oracles/learned/cfs.js';
import { attributesOf, classCounts, examplesOf } from '../../../src/oracles/learned/examples.js';
import { stratifiedFolds } from '../../../src/oracles/learned/folds.js';
import { RULE_LEARNERS } from '../../../src/oracles/learned/learners/index.js';
import { reached, rulesFired } from '../../../src/oracles/learned/rules.js';
import { selected } from '../../../src/oracles/learned/selection.js';
import { RULE_LEARNER_NAMES, TRAINING_DEFAULTS } from '../../../src/oracles/learned/settings.js';
import { correctedTTest } from '../../../src/oracles/learned/study.js';
import { doubtsAboutSkill } from '../../../src/oracles/learned/training-doubts.js';
import { train } from '../../../src/oracles/learned/training.js';
import { guessOf, predictionsOf } from '../../../src/oracles/learned/prediction.js';
import { accuracyOf, validationOf } from '../../../src/oracles/learned/validation.js';
import { trainOracle } from '../../../src/workflows/oracle/learn.js';
import { asExamples, quiet, uniform } from './support.js';
import { need } from '../../support/needs.js';

const inCorner = ([a0, , a2]: number[]) => a0 > 0.4 && a2 < 0.6;

describe.each(RULE_LEARNER_NAMES)('%s', (name) => {
  test('finds a corner among noise', () => {
    const rules = RULE_LEARNERS[name](asExamples(uniform(200, 4, inCorner)), TRAINING_DEFAULTS);
    expect(accuracyOf(predictionsOf({ rules }, asExamples(uniform(500, 4, inCorner, 2))))).toBeGreaterThan(0.95);
    expect(rules.length).toBeLessThanOrEqual(3);
  });

  test('decides every row, and counts what each rule decided, whatever the ties', () => {
    const row = fc.record({
      values: fc.array(fc.integer({ min: -2, max: 3 }), { minLength: 3, maxLength: 3 }),
      class: fc.constantFrom('a', 'b', 'c'),
    });
    const holds = fc.property(
      fc.array(row, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.integer({ min: 1, max: 4 }),
      (rows, minLeaf) => {
        const examples = examplesOf(['x', 'y', 'z'], rows);
        const rules = RULE_LEARNERS[name](examples, { minLeaf, seed: 1 });
        const fired = rulesFired(rules, examples);
        const decided = rules.map((rule) =>
          classCounts(
            examples,
            examples.rows.filter((at) => fired[at] === rule),
          ),
        );
        expect(rules.map(({ counts }) => counts)).toEqual(decided);
        expect(sum(rules.map(reached))).toBe(rows.length);
      },
    );
    fc.assert(holds, { seed: 9, numRuns: 60 });
  });
});

const WEKA_TABLES = '/usr/share/doc/weka/examples';
const hasWekaTables = need("Weka's tables (Debian's package weka)", existsSync(WEKA_TABLES));

// J48's leaves and its errors on the training rows, as Weka 3.6.14 prints them.
test.skipIf(!hasWekaTables).each([
  { table: 'iris', leaves: 5, right: 147 / 150, root: 'petalwidth <= 0.6' },
  { table: 'diabetes', leaves: 20, right: 646 / 768, root: 'plas <= 127' },
  { table: 'ionosphere', leaves: 18, right: 350 / 351, root: 'a05 <= 0.0409' },
])("C4.5 grows J48's tree on $table", async ({ table, leaves, right, root }) => {
  const result = await trainOracle(`${WEKA_TABLES}/${table}.arff`, { minLeaf: 2, ...quiet });
  expect([result.size, result.training_accuracy, result.text.split(/[:\n]/)[0]]).toEqual([leaves, right, root]);
});

describe('selection', () => {
  test.each(['cfs', 'wrapper'] as const)('%s keeps what decides the class, and drops noise and copies', (select) => {
    const { attributes, rows } = uniform(200, 5, inCorner);
    const withCopy = rows.map((row) => ({ ...row, values: [...row.values, 2 * row.values[0]] }));
    const chosen = selected(examplesOf([...attributes, 'copy'], withCopy), { ...TRAINING_DEFAULTS, select });
    expect(attributesOf(chosen)).toEqual(['a0', 'a2']);
  });

  test('the exhaustive search finds the best of all subsets', () => {
    const correlations = correlationsOf(
      asExamples(uniform(600, 6, (values) => sum(values.map((x, i) => x * (i + 3))) > 16.5)),
    );
    const places = range(correlations.names.length);
    const subsets = range(2 ** places.length).map((bits) => places.filter((place) => bits & (1 << place)));
    expect(places.length).toBeGreaterThan(3);
    expect(merit(correlations, exhaustiveSearch(correlations))).toBe(
      Math.max(...subsets.map((subset) => merit(correlations, subset))),
    );
  });
});

describe('validation', () => {
  test('folds are stratified, and test each row once', () => {
    const examples = examplesOf(
      ['x'],
      range(100).map((x) => ({ values: [x], class: x < 30 ? 'a' : 'b' })),
    );
    const folds = stratifiedFolds(examples, 10, seededRandom(1));
    expect(folds.map(({ test }) => classCounts(test))).toEqual(Array(10).fill([3, 7]));
    expect(folds.map(({ training }) => classCounts(training))).toEqual(Array(10).fill([27, 63]));
    expect(new Set(folds.flatMap(({ test }) => test.rows)).size).toBe(100);
  });

  test('a model that can only remember cases gets no credit for it', () => {
    const { attributes, rows } = uniform(40, 3, ([a0]) => Math.floor(a0 * 1e6) % 2 === 0);
    const accuracy = (withCases: boolean) => {
      const copies = rows.flatMap((row, name) =>
        range(6).map(() => ({ ...row, case: withCases ? `${name}` : undefined })),
      );
      return train(examplesOf(attributes, copies), { ...TRAINING_DEFAULTS, minLeaf: 2 }).validation.accuracy;
    };
    expect(accuracy(false)).toBeGreaterThan(0.85);
    expect(accuracy(true)).toBeLessThan(0.62);
  });

  test('on shuffled labels the wrapper shows chance, where selecting before the folds would show skill', () => {
    const settings = { ...TRAINING_DEFAULTS, select: 'wrapper' } as const;
    const results = range(6).map((seed) => {
      const { attributes, rows } = uniform(50, 18, inCorner, seed);
      const labels = seededRandom(seed).shuffled(rows.map((_, place) => (place % 2 ? 'yes' : 'no')));
      const examples = examplesOf(
        attributes,
        rows.map((row, place) => ({ ...row, class: labels[place] })),
      );
      return {
        inside: train(examples, settings).validation,
        before: train(selected(examples, settings), TRAINING_DEFAULTS).validation,
      };
    });
    const [inside, before] = (['inside', 'before'] as const).map((when) =>
      mean(results.map((result) => result[when].accuracy)),
    );
    expect(Math.abs(inside - 0.5)).toBeLessThan(0.04);
    expect(before).toBeGreaterThan(inside + 0.04);
    for (const result of results) expect(doubtsAboutSkill(result.inside)[0]).toMatch('too weak to trust');
  });

  test('accuracy, kappa and ROC area of a table worked out on paper', () => {
    const [sure, unsure, against] = [
      [9, 1],
      [6, 4],
      [1, 9],
    ].map((counts) => ({ when: [], counts, label: Number(counts[1] > 5) }));
    const groups = [
      [3, 0, sure],
      [2, 0, unsure],
      [1, 1, unsure],
      [1, 0, against],
      [3, 1, against],
    ] as const;
    const { accuracy, kappa, auc, confusion } = validationOf(
      groups.flatMap(([count, truth, rule]) => Array(count).fill({ truth, ...guessOf([rule]) })),
      2,
    );
    expect(confusion).toEqual([
      [5, 1],
      [1, 3],
    ]);
    expect(accuracy).toBe(0.8);
    expect(kappa).toBeCloseTo((0.8 - 0.52) / 0.48, 12);
    // Of the 6 × 4 pairs of rows from different classes, 18 are in order and 5 are tied.
    expect(auc).toBeCloseTo(20.5 / 24, 12);
  });

  test('the corrected t-test allows for the overlap of folds', () => {
    const differences = range(100).map((fold) => (fold % 2 ? 0.07 : -0.03));
    // t = 0.02 / sqrt(0.0025 × 100/99 × (1/100 + 1/9)) with 99 degrees of freedom. The plain test has p = 0.0001.
    expect(correctedTTest(differences, 10)).toBeCloseTo(0.25553, 4);
    expect(correctedTTest(Array(100).fill(0), 10)).toBe(1);
  });
});
