// Learning a classifier, and finding out how far it can be trusted.
import { seededRandom } from '../../base/random.js';
import { sum } from '../../base/summary-statistics.js';
import { counted, percent } from '../../base/text-table.js';
import { abstentionsOf } from './abstention.js';
import { attributesOf, classCounts, type Examples } from './examples.js';
import { caseCount, stratifiedFolds } from './folds.js';
import { learn } from './learners/index.js';
import type { Abstention } from './model-file.js';
import { predictionsOf, type Learned, type Prediction } from './prediction.js';
import { selected } from './selection.js';
import type { TrainingSettings } from './settings.js';
import { accuracyOf, FOLDS, validationFolds, validationOf, type Validation } from './validation.js';

const INNER_FOLDS = 5;
const ENOUGH_ROWS = 50;
const ENOUGH_PER_CLASS = 10;
/** Below these, a model is called too weak. The paper's has 0.95 and 0.9. */
const TRUSTED = { accuracy: 0.85, kappa: 0.6 };

type Settings = Omit<TrainingSettings, 'attributes'>;

interface Training {
  readonly learned: Learned;
  /** What the learner was given, after any selection. */
  readonly attributes: readonly string[];
  readonly trainingAccuracy: number;
  readonly validation: Validation;
  /** For a forest, and wherever a precision is asked for. */
  readonly abstention: Abstention[] | undefined;
}

/** Predictions on the examples by models that did not learn from them, from a validation of their own. */
function innerPredictions(examples: Examples, settings: Settings): Prediction[] {
  if (caseCount(examples) < 2) return [];
  return stratifiedFolds(examples, INNER_FOLDS, seededRandom(settings.seed, 'inner')).flatMap(({ training, test }) =>
    predictionsOf(learn(selected(training, settings), settings), test),
  );
}

/** All that training decides: the attributes, the model, and the predictions by which it learns when to abstain. */
function fit(examples: Examples, settings: Settings): Learned & { readonly attributes: readonly string[] } {
  const chosen = selected(examples, settings);
  const learned = learn(chosen, settings);
  const heldOut = learned.heldOut ?? (settings.precision ? innerPredictions(examples, settings) : undefined);
  return { ...learned, heldOut, attributes: attributesOf(chosen) };
}

/** Learns from all examples, and validates the whole procedure: each fold makes every choice anew, without its rows. */
export function train(examples: Examples, settings: Settings): Training {
  const folds = Array.from(validationFolds(examples, settings.seed), ({ training, test }) => {
    const fitted = fit(training, settings);
    return { tested: predictionsOf(fitted, test), heldOut: fitted.heldOut ?? [] };
  });
  const { attributes, ...learned } = fit(examples, settings);
  const classCount = examples.classes.length;
  return {
    learned,
    attributes,
    trainingAccuracy: accuracyOf(predictionsOf(learned, examples)),
    validation: validationOf(
      folds.flatMap(({ tested }) => tested),
      classCount,
    ),
    abstention: learned.heldOut && abstentionsOf(learned.heldOut, folds, classCount),
  };
}

/** Reasons, as sentences, why there is too little to learn from. */
export function doubtsAboutExamples(examples: Examples): string[] {
  const [rows, cases, counts] = [examples.rows.length, caseCount(examples), classCounts(examples)];
  const rarest = counts.indexOf(Math.min(...counts));
  return [
    rows < ENOUGH_ROWS && `${rows} pairs are too few for a model to rely on; judge at least ${ENOUGH_ROWS}.`,
    counts[rarest] < ENOUGH_PER_CLASS &&
      `Too few pairs are "${examples.classes[rarest]}": ${counts[rarest]}, where ${ENOUGH_PER_CLASS} are the least.`,
    cases < FOLDS &&
      `With only ${counted(cases, 'case or group', 'cases or groups')}, validation has ${cases} folds and not ${FOLDS}.`,
  ].filter((doubt) => doubt !== false);
}

/** The reason, as a sentence, why a model is too weak; none where it is not. */
export function doubtsAboutSkill({ accuracy, kappa, confusion }: Validation): string[] {
  if (accuracy >= TRUSTED.accuracy && kappa >= TRUSTED.kappa) return [];
  const rows = confusion.map(sum);
  return [
    `The model is too weak to trust: on unseen cases it is right ${percent(accuracy)} of the time (kappa ` +
      `${kappa.toFixed(2)}), where always naming the most frequent class gives ${percent(Math.max(...rows) / sum(rows))}. ` +
      'With --precision, it judges only where it is sure enough.',
  ];
}

/** The reason, as a sentence, why the precision that was asked for is not to be had; none where it is. */
export function doubtsAboutPrecision({ precision, right }: Abstention): string[] {
  const asked = `a precision of ${percent(precision)}`;
  if (right === null)
    return [`At ${asked} the model leaves every pair to a person. Ask for less, or judge more masks.`];
  return right < precision ? [`The model falls short of ${asked}: on unseen cases it has ${percent(right)}.`] : [];
}
