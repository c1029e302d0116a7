// The learned oracle's results in words, for the terminal and for its pages.
import { counted, percent, textTable } from '../../src/base/text-table.js';
import { abstentionAt } from '../../src/oracles/learned/abstention.js';
import type { Abstention } from '../../src/oracles/learned/model-file.js';
import { isTree, maskFlags, modelText, type Model } from '../../src/oracles/learned/model.js';
import type { Judgement, Study, StudyTest } from '../../src/oracles/learned/results.js';
import { SIGNIFICANCE } from '../../src/oracles/learned/study.js';
import { FOLDS, REPEATS } from '../../src/oracles/learned/validation.js';
import { peopleSentence } from './agreement-text.js';

/** What a model's summary shows where no precision was asked for. */
const USUAL_PRECISIONS = [0.8, 0.9, 0.95];

function abstentionSentence({ precision, spared, right }: Abstention): string {
  const outcome =
    right === null
      ? 'none of the verdicts'
      : `${percent(spared)} of the verdicts, and has ${percent(right)} of those right`;
  return `With --precision ${precision}, on rows that it did not learn from, it spares ${outcome}.`;
}

function sizeText(model: Model): string {
  const { learner, rules, trees, training } = model;
  if (trees)
    return `A forest of ${counted(trees.length, 'tree')} with leaves of at least ${counted(training?.minLeaf ?? 1, 'row')}`;
  return `${learner}, ${isTree(model) ? counted(rules.length, 'leaf', 'leaves') : counted(rules.length, 'rule')}`;
}

export function modelSummary(model: Model): string[] {
  const { masks = {}, training, validation, reviewers, precision, abstention } = model;
  if (!training || !validation) return [`${sizeText(model)}.`];
  const { rows, cases, grouped, select, attributes } = training;
  const { accuracy, auc, kappa } = validation;
  const source = `${counted(rows, 'row')}${cases < rows ? ` of ${cases} ${grouped ? 'groups' : 'cases'}` : ''}`;
  const precisions = precision === undefined ? USUAL_PRECISIONS : [precision];
  return [
    `${sizeText(model)}, from ${source}, of which it gets ${percent(training.accuracy)} right.`,
    ...(select === 'none' ? [] : [`Selected by ${select}: ${attributes.join(', ') || 'no attribute'}.`]),
    ...(maskFlags(masks) ? [`Masks were read with ${maskFlags(masks)}, and are judged so.`] : []),
    `In ${REPEATS} × ${Math.min(FOLDS, cases)}-fold validation: accuracy ${percent(accuracy)}, ROC area ${auc.toFixed(3)}, kappa ${kappa.toFixed(3)}.`,
    ...(reviewers ? [peopleSentence(reviewers)] : []),
    ...(abstention ? precisions.map((each) => abstentionSentence(abstentionAt(model, each))) : []),
  ];
}

export const modelReport = (model: Model): string => [modelText(model), '', ...modelSummary(model)].join('\n');

export function judgementText({ verdict, cases, abstention }: Judgement, candidate: string, passRate: number): string {
  const rows = cases.map((each) => [each.case, each.verdict, each.rule]);
  const tally = ['correct', 'incorrect', 'unknown'].map(
    (kind) => `${cases.filter((each) => each.verdict === kind).length} ${kind}`,
  );
  const outcome = verdict === 'unknown' ? 'has no verdict until a person judges the unknown cases' : `is ${verdict}`;
  const summary = [
    ...(abstention ? [abstentionSentence(abstention)] : []),
    `${candidate} ${outcome}: ${tally.join(', ')}, where ${percent(passRate)} have to be correct.`,
  ];
  return `${textTable(['case', 'verdict', 'rule'], rows, 3)}\n\n${summary.join('\n')}`;
}

export const isSignificant = ({ p }: StudyTest): boolean => p < SIGNIFICANCE;

export function testsSummary({ tests }: Study): string {
  const found = tests.filter(isSignificant).length;
  const chance = Math.round(SIGNIFICANCE * tests.length);
  return `${found} of ${tests.length} differences have p < ${SIGNIFICANCE} in a t-test corrected for repeated folds; chance alone may give ${chance}.`;
}

export function studyText(study: Study): string {
  const { sets, learners, results, tests } = study;
  const scores = sets.map(({ label }) => [
    label,
    ...results.filter(({ set }) => set === label).map(({ accuracy, auc }) => `${percent(accuracy)} ${auc.toFixed(2)}`),
  ]);
  const choices = sets.map(({ label, family, select, attributes }) => [
    label,
    select === 'none' ? family : `${family}, by ${select}: ${attributes.join(' ') || 'none'}`,
  ]);
  const found = tests
    .filter(isSignificant)
    .map(({ effect, a, b, difference, p }) => [effect, a, b, (100 * difference).toFixed(1), p.toFixed(4)]);
  return [
    textTable(['set', 'attributes'], choices, 2),
    `Accuracy and ROC area:\n${textTable(['set', ...learners], scores)}`,
    testsSummary(study),
    ...(found.length > 0 ? [textTable(['effect of', 'a', 'b', 'a − b, points', 'p'], found, 3)] : []),
  ].join('\n\n');
}
