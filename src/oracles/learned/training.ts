// Learning a classifier, and finding out how far it can be trusted.
import { seededRandom } from '../../base/random.js';
import { abstentionsOf } from './abstention.js';
import { attributesOf, type Examples } from './examples.js';
import { groupCount, stratifiedFolds } from './folds.js';
import { learn } from './learners/index.js';
import type { Abstention } from './model-file.js';
import { predictionsOf, type Learned, type Prediction } from './prediction.js';
import { selected } from './selection.js';
import type { TrainingSettings } from './settings.js';
import { accuracyOf, validationFolds, validationOf, type Validation } from './validation.js';

const INNER_FOLDS = 5;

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
  if (groupCount(examples) < 2) return [];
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
