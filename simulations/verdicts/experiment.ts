// How well does the learned oracle predict real reviewers' verdicts on a real model's masks?
// node dist/simulations/verdicts/experiment.js REVIEWS.csv OUT_FOLDER [SEEDS]
import { join } from 'node:path';
import { range } from '../../src/base/collections.js';
import { quiet } from '../../src/base/input-error.js';
import { mean } from '../../src/base/summary-statistics.js';
import { percent, textTable } from '../../src/base/text-table.js';
import { abstentionAt } from '../../src/oracles/learned/abstention.js';
import { classCounts, withAttributes, type Examples } from '../../src/oracles/learned/examples.js';
import { predictionsOf } from '../../src/oracles/learned/prediction.js';
import { validationFolds, validationOf } from '../../src/oracles/learned/validation.js';
import type { TrainOptions, TrainResult } from '../../src/schemas/oracle.js';
import { readExamples } from '../../src/workflows/oracle/input.js';
import { reviewerAgreement } from '../../src/workflows/oracle/judge.js';
import { trainOracle } from '../../src/workflows/oracle/learn.js';
import { bestDiceThreshold } from '../learned/dice-threshold.js';
import { othersCorrection, ownCorrection, ownWhereTwo, writeLedger } from './ledgers.js';

const [reviews, out, seedCount = '1'] = process.argv.slice(2);
const SEEDS = range(Number(seedCount)).map((at) => at + 1);
const READING = { label: 'all', warn: quiet };

const LEDGERS = { 'own.csv': ownCorrection, 'own-where-two.csv': ownWhereTwo, 'other.csv': othersCorrection };
const ORACLES: Record<string, TrainOptions> = {
  'c45, simple': { learner: 'c45', attributes: 'simple' },
  'c45, structure': { learner: 'c45', attributes: 'structure' },
  'forest, structure': { learner: 'forest', attributes: 'structure' },
};

type Score = Pick<TrainResult, 'auc' | 'accuracy' | 'kappa'>;

/** The threshold is chosen in each fold. The ROC area is that of Dice itself, over all thresholds. */
function diceScore(examples: Examples, seed: number): Score {
  const tested = Array.from(validationFolds(examples, seed), ({ training, test }) =>
    predictionsOf({ rules: bestDiceThreshold(training) }, test),
  );
  const [{ values }] = withAttributes(examples, ['dice']).columns;
  const ranked = examples.rows.map((row) => {
    return { truth: examples.labels[row], label: 0, probabilities: [values[row], 1 - values[row]] };
  });
  return { ...validationOf(tested.flat(), 2), auc: validationOf(ranked, 2).auc };
}

/** The mean over the seeds, with the range where they differ. */
function spread(values: readonly number[], text: (value: number) => string): string {
  const [low, high] = [Math.min(...values), Math.max(...values)].map(text);
  return text(mean(values)) + (low === high ? '' : ` (${low} to ${high})`);
}

function scoreRow(name: string, scores: readonly Score[]): string[] {
  const of = (key: keyof Score): number[] => scores.map((score) => score[key]);
  const fixed = (value: number): string => value.toFixed(2);
  return [name, spread(of('auc'), fixed), spread(of('accuracy'), percent), spread(of('kappa'), fixed)];
}

function abstentionRow(precision: number, forests: readonly TrainResult[]): string[] {
  const rows = forests.map(({ model }) => abstentionAt(model, precision));
  const [spared, right] = [rows.map((row) => row.spared), rows.flatMap((row) => row.right ?? [])];
  return [`${precision}`, spread(spared, percent), right.length > 0 ? spread(right, percent) : '–'];
}

for (const [name, referenceFor] of Object.entries(LEDGERS)) {
  const ledger = writeLedger(join(out, name), reviews, referenceFor);
  const { examples } = await readExamples(ledger, ['structure'], READING);
  const accepted = classCounts(examples)[0] / examples.rows.length;
  const rows = [
    scoreRow('accept everything', [{ auc: 0.5, accuracy: accepted, kappa: 0 }]),
    scoreRow(
      'a Dice threshold',
      SEEDS.map((seed) => diceScore(examples, seed)),
    ),
  ];
  let trained: TrainResult[] = [];
  for (const [oracle, options] of Object.entries(ORACLES)) {
    trained = [];
    for (const seed of SEEDS) trained.push(await trainOracle(ledger, { ...READING, ...options, seed }));
    rows.push(scoreRow(oracle, trained));
  }
  const { people } = await reviewerAgreement(ledger);
  if (people)
    rows.push([
      `the other reviewer (${people.pairs} scans)`,
      '',
      percent(people.agreement),
      `${people.kappa?.toFixed(2)}`,
    ]);
  console.log(`${ledger}: ${examples.rows.length} verdicts on ${new Set(examples.groups).size} scans`);
  console.log(textTable(['oracle', 'ROC area', 'accuracy', 'kappa'], rows));
  const abstentions = [0.8, 0.9, 0.95].map((precision) => abstentionRow(precision, trained));
  console.log(`${textTable(["the forest's --precision", 'spared', 'right'], abstentions)}\n`);
}
