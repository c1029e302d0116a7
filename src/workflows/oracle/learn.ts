// From a ledger or a table to a table of pairs, a model, or a study.
import { join } from 'node:path';
import { modelPage } from '../../../reports/oracle/model-page.js';
import { studyChart, studyPage } from '../../../reports/oracle/study-page.js';
import { chartFile } from '../../../reports/page/chart.js';
import { writeWhole } from '../../base/files.js';
import { given, withDefaults } from '../../cases/source.js';
import { csvText } from '../../formats/table.js';
import { abstentionAt } from '../../oracles/learned/abstention.js';
import { compareReviewers } from '../../oracles/learned/agreement.js';
import type { Examples } from '../../oracles/learned/examples.js';
import { groupCount } from '../../oracles/learned/folds.js';
import { writeModel } from '../../oracles/learned/model-file.js';
import { allRules, maskFlags, modelText, readModel, type Model } from '../../oracles/learned/model.js';
import { pairTableText } from '../../oracles/learned/pair-file.js';
import type { PairTable } from '../../oracles/learned/pair-table.js';
import type { Study } from '../../oracles/learned/results.js';
import { MAX_EXHAUSTIVE } from '../../oracles/learned/selection.js';
import { PAPER_FAMILY_NAMES, RULE_LEARNER_NAMES, TRAINING_DEFAULTS } from '../../oracles/learned/settings.js';
import { study } from '../../oracles/learned/study.js';
import { doubtsAboutExamples, doubtsAboutPrecision, doubtsAboutSkill } from '../../oracles/learned/training-doubts.js';
import { train } from '../../oracles/learned/training.js';
import { pairsOptions, showOptions, studyOptions, trainOptions } from '../../schemas/oracle.js';
import type { PairsOptions, ShowOptions, StudyOptions, TrainOptions, TrainResult } from '../../schemas/oracle.js';
import { ledgerPairs, maskSettingsOf, measureSettingsOf, openLedger, readExamples, requireOtherFile } from './input.js';

/** From this many values on, CART's quadratic search makes validation take minutes. */
const SLOW_CART_VALUES = 10_000;
/** From this many rows on, so do the ten thousand trees that validate a forest. */
const SLOW_FOREST_ROWS = 250;

/** Measures each pair of judged versions of a case, and writes them with their classes as CSV or ARFF. */
export async function writePairs(ledger: string, out: string, asked: PairsOptions = {}): Promise<PairTable> {
  const options = pairsOptions.read(asked);
  const { attributes = 'all', odet_exponent, odet_scale, warn = console.warn } = options;
  requireOtherFile(out, ledger);
  const table = await ledgerPairs(openLedger(ledger, options), [attributes], options);
  writeWhole(out, pairTableText(out, table));
  const flags = [
    maskFlags(options),
    odet_exponent && `--odet-exponent ${odet_exponent}`,
    odet_scale && `--odet-scale ${odet_scale}`,
  ].filter(Boolean);
  if (flags.length > 0) warn(`${out} does not record ${flags.join(' ')}. Give the same when you train on it.`);
  return table;
}

export const pageBeside = (modelFile: string): string => `${modelFile.replace(/\.json$/i, '')}.html`;

const leafOf = ({ min_leaf }: { min_leaf?: number }): { minLeaf: number; isLeafFixed: boolean } => ({
  minLeaf: min_leaf ?? TRAINING_DEFAULTS.minLeaf,
  isLeafFixed: min_leaf !== undefined,
});

function notesOnEffort({ rows, columns }: Examples, methods: readonly string[]): string[] {
  return [
    methods.includes('cfs') &&
      columns.length > MAX_EXHAUSTIVE &&
      `CFS searches forward, not exhaustively, where over ${MAX_EXHAUSTIVE} attributes bear on the class.`,
    methods.includes('cart') &&
      rows.length * columns.length > SLOW_CART_VALUES &&
      'CART takes long on a table of this size.',
    methods.includes('forest') && rows.length > SLOW_FOREST_ROWS && 'A forest takes minutes on a table of this size.',
  ].filter((note) => note !== false);
}

/** Learns a model from a ledger or a table, and cross-validates it. */
export async function trainOracle(input: string, asked: TrainOptions = {}): Promise<TrainResult> {
  const options = trainOptions.read(asked);
  const { out, warn = console.warn } = options;
  const settings = withDefaults(TRAINING_DEFAULTS, { ...options, ...leafOf(options) });
  const { learner, select, seed, precision } = settings;
  if (out !== undefined) requireOtherFile(out, input);
  const { examples, table, ledger } = await readExamples(input, [settings.attributes], options);
  for (const note of notesOnEffort(examples, [learner, select])) warn(note);

  const { learned, attributes, trainingAccuracy, validation, ...trained } = train(examples, settings);
  const abstention = precision === undefined ? undefined : abstentionAt(trained, precision);
  const reviewers = (ledger && compareReviewers(ledger).people) ?? undefined;
  const size = {
    rows: examples.rows.length,
    cases: groupCount(examples),
    minLeaf: learned.minLeaf ?? settings.minLeaf,
  };
  const together = new Set(examples.groups);
  const grouped = table.rows.some(({ group }) => group && together.has(group)) || undefined;
  const doubts = [
    ...doubtsAboutExamples(examples),
    ...(abstention ? doubtsAboutPrecision(abstention) : doubtsAboutSkill(validation)),
  ];
  const model: Model = {
    learner,
    classes: examples.classes,
    rules: learned.rules,
    measures: measureSettingsOf(options),
    masks: ledger || maskFlags(options) ? maskSettingsOf(options) : undefined,
    doubts,
    training: given({ ...size, select, seed, attributes, accuracy: trainingAccuracy, grouped }),
    validation,
    ...given({ trees: learned.trees, precision, abstention: trained.abstention, reviewers }),
  };
  for (const doubt of doubts) warn(doubt);
  if (out !== undefined) {
    writeModel(out, model);
    writeWhole(pageBeside(out), modelPage(out, model));
  }
  const { accuracy, auc, kappa } = validation;
  const scores = { accuracy, training_accuracy: trainingAccuracy, auc, kappa, size: allRules(model).length };
  return { ...scores, attributes, text: modelText(model), doubts, ...given({ abstention, reviewers }), model };
}

/** Reads a model, or `paper`, and writes its page where `out` is given. A text stands for `{ out }`. */
export function showOracle(file: string, asked: string | ShowOptions = {}): Model {
  const { out } = showOptions.read(typeof asked === 'string' ? { out: asked } : asked);
  const model = readModel(file);
  if (out !== undefined) {
    requireOtherFile(out, file);
    writeWhole(out, modelPage(file, model));
  }
  return model;
}

/** Cross-validates each learner on each attribute set, and tests their differences. */
export async function studyOracles(input: string, asked: StudyOptions = {}): Promise<Study> {
  const options = studyOptions.read(asked);
  const {
    out,
    warn = console.warn,
    learners = RULE_LEARNER_NAMES,
    attributes: families = PAPER_FAMILY_NAMES,
  } = options;
  const { seed = TRAINING_DEFAULTS.seed, onSet } = options;
  if (out !== undefined) requireOtherFile(join(out, 'study.csv'), input);
  const { examples } = await readExamples(input, families, options);
  const doubts = doubtsAboutExamples(examples);
  for (const note of [...doubts, ...notesOnEffort(examples, ['cfs', ...learners])]) warn(note);
  const result = study(examples, { learners, families, seed, onSet, ...leafOf(options) });
  if (out === undefined) return result;

  const columns = ['set', 'learner', 'accuracy', 'auc', 'kappa'] as const;
  writeWhole(
    join(out, 'study.csv'),
    csvText([columns, ...result.results.map((row) => columns.map((key) => row[key]))]),
  );
  for (const score of ['accuracy', 'auc'] as const)
    writeWhole(join(out, `${score}.svg`), chartFile(score, [[studyChart(result, score)]]));
  writeWhole(join(out, 'study.html'), studyPage(input, result, doubts));
  return result;
}
