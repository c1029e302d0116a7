// The learned-oracle paper's whole process: learn from two versions, then judge later ones on a patient left out.
// node dist/simulations/learned/experiment.js CASES_FOLDER OUT_FOLDER
import { join } from 'node:path';
import { groupBy } from '../../src/base/collections.js';
import { writeWhole } from '../../src/base/files.js';
import { percent, textTable } from '../../src/base/text-table.js';
import { csvText } from '../../src/formats/table.js';
import type { Examples } from '../../src/oracles/learned/examples.js';
import { judgeCandidate } from '../../src/oracles/learned/judge.js';
import { c45 } from '../../src/oracles/learned/learners/c45.js';
import { LEDGER_COLUMNS, readLedger } from '../../src/oracles/learned/ledger.js';
import { measuresUsed, PAPER_MODEL } from '../../src/oracles/learned/model.js';
import { pairMeasurer, type PairMeasurer } from '../../src/oracles/learned/pair-store.js';
import { examplesIn } from '../../src/oracles/learned/pair-table.js';
import type { CaseJudgement } from '../../src/oracles/learned/results.js';
import type { Rule } from '../../src/oracles/learned/rules.js';
import { selected } from '../../src/oracles/learned/selection.js';
import { JUDGING_DEFAULTS, TRAINING_DEFAULTS } from '../../src/oracles/learned/settings.js';
import { caseVerdict, consistencyOf, type MaskVerdict } from '../../src/oracles/learned/verdicts.js';
import { writePairs } from '../../src/workflows/oracle/learn.js';
import { VERSIONS } from './algorithm.js';
import { bestDiceThreshold } from './dice-threshold.js';
import { writeHistory, type Output } from './history.js';

const [casesFolder, out] = process.argv.slice(2);
const [FIRST, LATER] = [Object.keys(VERSIONS).slice(0, 2), Object.keys(VERSIONS).slice(2)];

/** An oracle's word on a mask, beside the rule-derived verdict that was kept from it. */
interface Outcome {
  readonly oracle: string;
  readonly comparisons: CaseJudgement['comparisons'];
  readonly truth: MaskVerdict;
}

/** A ledger with the verdicts on the first versions alone. */
function writeLedger(name: string, outputs: readonly Output[]): string {
  const rows = outputs.map(({ case: theCase, version, mask, verdict }) => [
    ...[theCase, version, mask],
    ...(FIRST.includes(version) ? [verdict, 'rule'] : ['', '']),
  ]);
  writeWhole(join(out, name), csvText([[...LEDGER_COLUMNS, 'by'], ...rows]));
  return join(out, name);
}

const ORACLES: Record<string, (examples: Examples) => Rule[]> = {
  'C4.5 with the wrapper': (examples) =>
    c45(selected(examples, { ...TRAINING_DEFAULTS, select: 'wrapper' }), TRAINING_DEFAULTS),
  'C4.5': (examples) => c45(examples, TRAINING_DEFAULTS),
  'the best Dice threshold': bestDiceThreshold,
};

/** What each oracle, taught by `examples`, says of one patient's later masks. */
async function judgeLaterVersions(patient: string, outputs: readonly Output[], examples: Examples): Promise<Outcome[]> {
  const ledger = readLedger(writeLedger(`${patient}.csv`, outputs));
  const models = Object.entries(ORACLES).map(([oracle, learn]) => ({ oracle, ...PAPER_MODEL, rules: learn(examples) }));
  // One reading of a pair's files serves all models.
  const keys = [...new Set(models.flatMap(measuresUsed))];
  const stored = pairMeasurer(ledger, PAPER_MODEL.measures, { warn: console.error });
  const measure: PairMeasurer = (earlier, later) => stored(earlier, later, keys);
  const outcomes: Outcome[] = [];
  for (const { oracle, ...model } of models) {
    for (const version of LATER) {
      const { policy, maxError, passRate } = JUDGING_DEFAULTS;
      const { cases } = await judgeCandidate(
        ledger,
        version,
        { model, measure, policy, trust: { maxError } },
        passRate,
      );
      const truths = outputs.filter((output) => output.version === version);
      outcomes.push(...cases.map(({ comparisons }, place) => ({ oracle, comparisons, truth: truths[place].verdict })));
    }
  }
  return outcomes;
}

const shareOf = <Item>(items: readonly Item[], holds: (item: Item) => boolean): string =>
  items.length > 0 ? percent(items.filter(holds).length / items.length) : '–';

/** The share of masks that need no person, and how many of the oracle's verdicts on them are right. */
function sparedAndRight(outcomes: readonly Outcome[], maxError: number): string[] {
  const given = outcomes
    .map(({ comparisons, truth }) => {
      const weighed = comparisons.map((pair) => ({ ...pair, trusted: pair.errorRate <= maxError }));
      return { truth, verdict: caseVerdict(weighed, JUDGING_DEFAULTS.policy) };
    })
    .filter(({ verdict }) => verdict !== 'unknown');
  return [percent(given.length / outcomes.length), shareOf(given, ({ verdict, truth }) => verdict === truth)];
}

function scoresOf(outcomes: readonly Outcome[]): string[] {
  const pairs = outcomes
    .flatMap(({ comparisons, truth }) =>
      comparisons.map((pair) => ({ ...pair, truth: consistencyOf(pair.earlier, truth) })),
    )
    .filter(({ truth }) => truth !== null);
  return [
    `${pairs.length}`,
    shareOf(pairs, ({ truth }) => truth === 'consistent'),
    shareOf(pairs, ({ consistency, truth }) => consistency === truth),
    ...sparedAndRight(outcomes, JUDGING_DEFAULTS.maxError),
    ...sparedAndRight(outcomes, 1),
  ];
}

const history = await writeHistory(casesFolder, out);
const patients = groupBy(history, ({ patient }) => patient);
const { attributes, rows } = await writePairs(writeLedger('ledger.csv', history), join(out, 'pairs.csv'));
// So that the folds of the wrapper keep a patient together.
const pairs = rows.map((row) => ({ ...row, case: history.find((output) => output.case === row.case)?.patient }));

const outcomes: Outcome[] = [];
for (const [patient, outputs] of patients) {
  console.error(`judging ${patient}`);
  const others = { attributes, rows: pairs.filter((row) => row.case !== patient) };
  outcomes.push(...(await judgeLaterVersions(patient, outputs, examplesIn(out, others, 'all', console.error))));
}
const scores = Array.from(
  groupBy(outcomes, ({ oracle }) => oracle),
  ([oracle, own]) => [oracle, ...scoresOf(own)],
);

const versions = Array.from(
  groupBy(history, ({ version }) => version),
  ([version, outputs]) => [version, `${outputs.length}`, shareOf(outputs, ({ verdict }) => verdict === 'correct')],
);
console.log(`${textTable(['version', 'masks', 'correct by the rule'], versions)}\n`);
console.log(
  `${pairs.length} pairs of ${FIRST.join(' and ')} teach. Each of ${patients.size} patients is left out in turn:`,
);
const header = ['oracle', 'pairs', 'consistent', 'accuracy', 'spared', 'right', 'spared, max-error 1', 'right'];
console.log(textTable(header, scores));
