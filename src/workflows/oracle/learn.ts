// From a ledger or a table to a table of pairs, a model, or a study.
import { join } from 'node:path';
import { modelPage } from '../../../reports/oracle/model-page.js';
import { studyChart, studyPage } from '../../../reports/oracle/study-page.js';
import { chartFile } from '../../../reports/page/chart.js';
import { writeWhole } from '../../base/files.js';
import { csvText } from '../../formats/table.js';
import type { Examples } from '../../oracles/learned/examples.js';
import { caseCount } from '../../oracles/learned/folds.js';
import { maskFlags, modelText, readModel, writeModel, type Model } from '../../oracles/learned/model.js';
import { pairTableText, type PairTable } from '../../oracles/learned/pair-table.js';
import { MAX_EXHAUSTIVE } from '../../oracles/learned/selection.js';
import { LEARNER_NAMES, TRAINING_DEFAULTS, type TrainingSettings } from '../../oracles/learned/settings.js';
import { study, type Study, type StudySettings } from '../../oracles/learned/study.js';
import { doubtsAboutExamples, doubtsAboutSkill, train } from '../../oracles/learned/training.js';
import {
  holdsLedger,
  ledgerPairs,
  maskSettingsOf,
  measureSettingsOf,
  readExamples,
  requireOtherFile,
  withWarn,
} from './input.js';
import type { MeasuringOptions } from './input.js';

/** From this many values on, CART's quadratic search makes validation take minutes. */
const SLOW_CART_VALUES = 10_000;

/** Measures each pair of judged versions of a case, and writes them with their classes as CSV or ARFF. */
export async function writePairs(ledger: string, out: string, options: MeasuringOptions = {}): Promise<PairTable> {
  requireOtherFile(out, ledger);
  const table = await ledgerPairs(ledger, 'all', options);
  writeWhole(out, pairTableText(out, table));
  const flags = [
    maskFlags(options),
    options.odetExponent && `--odet-exponent ${options.odetExponent}`,
    options.odetScaleMm && `--odet-scale ${options.odetScaleMm}`,
  ].filter(Boolean);
  if (flags.length > 0) {
    withWarn(options).warn(`${out} does not record ${flags.join(' ')}. Give the same when you train on it.`);
  }
  return table;
}

export interface TrainOptions extends Partial<TrainingSettings>, MeasuringOptions {
  /** The model's file. Its page is written beside it. Without one, nothing is written. */
  readonly out?: string;
}

export interface TrainResult {
  /** These three are from cross-validation. */
  readonly accuracy: number;
  readonly auc: number;
  readonly kappa: number;
  readonly training_accuracy: number;
  /** Leaves or rules. */
  readonly size: number;
  readonly attributes: readonly string[];
  readonly text: string;
  readonly model: Model;
}

export const pageBeside = (modelFile: string): string => `${modelFile.replace(/\.json$/i, '')}.html`;

function notesOnEffort({ rows, columns }: Examples, methods: readonly string[]): string[] {
  return [
    methods.includes('cfs') &&
      columns.length > MAX_EXHAUSTIVE &&
      `CFS searches forward, not exhaustively, where over ${MAX_EXHAUSTIVE} attributes bear on the class.`,
    methods.includes('cart') &&
      rows.length * columns.length > SLOW_CART_VALUES &&
      'CART takes long on a table of this size.',
  ].filter((note) => note !== false);
}

/** Learns a model from a ledger or a table, and cross-validates it. */
export async function trainOracle(input: string, options: TrainOptions = {}): Promise<TrainResult> {
  const { out, warn, ...settings } = { ...TRAINING_DEFAULTS, ...withWarn(options) };
  const { learner, minLeaf, select, seed } = settings;
  if (out !== undefined) requireOtherFile(out, input);
  const examples = await readExamples(input, settings.attributes, options);
  for (const note of notesOnEffort(examples, [learner, select])) warn(note);

  const { rules, attributes, trainingAccuracy, validation } = train(examples, settings);
  const size = { rows: examples.rows.length, cases: caseCount(examples) };
  const model: Model = {
    learner,
    classes: examples.classes,
    rules,
    measures: measureSettingsOf(options),
    masks: holdsLedger(input) || maskFlags(options) ? maskSettingsOf(options) : undefined,
    doubts: [...doubtsAboutExamples(examples), ...doubtsAboutSkill(validation)],
    training: { ...size, minLeaf, select, seed, attributes, accuracy: trainingAccuracy },
    validation,
  };
  for (const doubt of model.doubts) warn(doubt);
  if (out !== undefined) {
    writeModel(out, model);
    writeWhole(pageBeside(out), modelPage(out, model));
  }
  const { accuracy, auc, kappa } = validation;
  const text = modelText(model);
  return { accuracy, training_accuracy: trainingAccuracy, auc, kappa, size: rules.length, attributes, text, model };
}

/** Reads a model, or `paper`, and writes its page where `out` is given. */
export function showOracle(file: string, out?: string): Model {
  const model = readModel(file);
  if (out !== undefined) {
    requireOtherFile(out, file);
    writeWhole(out, modelPage(file, model));
  }
  return model;
}

export interface StudyOptions extends Partial<StudySettings>, MeasuringOptions {
  /** The folder for the page, the table and the plots. Without one, nothing is written. */
  readonly out?: string;
}

/** Cross-validates each learner on each attribute set, and tests their differences. */
export async function studyOracles(input: string, options: StudyOptions = {}): Promise<Study> {
  const { out, warn, ...settings } = { ...TRAINING_DEFAULTS, learners: LEARNER_NAMES, ...withWarn(options) };
  if (out !== undefined) requireOtherFile(join(out, 'study.csv'), input);
  const examples = await readExamples(input, 'all', options);
  const doubts = doubtsAboutExamples(examples);
  for (const note of [...doubts, ...notesOnEffort(examples, ['cfs', ...settings.learners])]) warn(note);
  const result = study(examples, settings);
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
