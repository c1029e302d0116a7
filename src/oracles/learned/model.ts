// A learned model: the paper's own, its text, and whether it can judge masks.
import { memoized } from '../../base/collections.js';
import { InputError, type Warn } from '../../base/input-error.js';
import { ALL_MEASURES } from '../../measures/keys.js';
import { forestText } from './forest-text.js';
import { readModelFile, type Model } from './model-file.js';
import { ruleText, treeText } from './rule-text.js';
import { attributesUsed, type Condition } from './rules.js';
import { isStructureKey, type AttributeKey } from './settings.js';
import { CONSISTENCIES } from './verdicts.js';

export type { Model };

export type MaskSettings = NonNullable<Model['masks']>;

/** As they are typed, such as "--label 2 --resample". */
export const maskFlags = ({ label, threshold, resample, assume = {} }: MaskSettings): string =>
  [
    label !== undefined && `--label ${JSON.stringify(label)}`,
    threshold !== undefined && `--threshold ${threshold}`,
    resample && '--resample',
    ...Object.entries(assume).map(([question, answer]) => `--assume ${question}=${answer}`),
  ]
    .filter(Boolean)
    .join(' ');

const upTo = (attribute: string, value: number): Condition => ({ attribute, is: '<=', value });
const above = (attribute: string, value: number): Condition => ({ attribute, is: '>', value });
const [JACCARD, SODI, FPVF] = [0.7525, 0.129552, 0.002778];

/** Figure 3 of the learned-oracle paper. */
export const PAPER_MODEL: Model = {
  learner: 'c45',
  classes: CONSISTENCIES,
  rules: [
    { when: [upTo('jaccard', JACCARD)], label: 1, counts: [1, 58] },
    { when: [above('jaccard', JACCARD), upTo('sodi', SODI)], label: 0, counts: [95, 3] },
    { when: [above('jaccard', JACCARD), above('sodi', SODI), upTo('fpvf', FPVF)], label: 0, counts: [7, 2] },
    { when: [above('jaccard', JACCARD), above('sodi', SODI), above('fpvf', FPVF)], label: 1, counts: [1, 14] },
  ],
  measures: { odetExponent: 2 },
  doubts: ['This tree was learned on left ventricles in CT. For anything else, train a model of your own.'],
};

export const isTree = ({ learner }: Model): boolean => learner === 'c45' || learner === 'cart';

/** The tree or the rules, with (reached/wrong) counts. Of a forest, how much each attribute matters. */
export function modelText(model: Model): string {
  const { rules, trees, classes } = model;
  if (trees) return forestText(trees);
  return isTree(model) ? treeText(rules, classes) : rules.map((rule) => ruleText(rule, classes)).join('\n');
}

/** The leaves or rules of the whole model. */
export const allRules = ({ rules, trees }: Model): Model['rules'] => trees?.flat() ?? rules;

/** The measures that a model from `readOracle` needs. */
export const measuresUsed = memoized((model: Model) => attributesUsed(allRules(model)) as AttributeKey[]);

/** The model in a file, or the paper's by the name `paper`. */
export const readModel = (file: string): Model => (file === 'paper' ? PAPER_MODEL : readModelFile(file));

/** A model that can judge masks: one that tells consistent from inconsistent pairs by segsim's measures. */
export function readOracle(file: string, warn: Warn): Model {
  const model = readModel(file);
  const foreign = measuresUsed(model).find(
    (name) => !isStructureKey(name) && !ALL_MEASURES.some((key) => key === name),
  );
  const remedy = 'Train it on a ledger, or on a table from "segsim oracle pairs".';
  if (model.classes.join() !== CONSISTENCIES.join()) {
    const problem = `the model's classes are ${model.classes.join(', ')}, not ${CONSISTENCIES.join(' and ')}`;
    throw new InputError({ file, problem, remedy });
  }
  if (foreign !== undefined) {
    throw new InputError({ file, problem: `the model uses "${foreign}", which is not a measure of masks`, remedy });
  }
  for (const doubt of model.doubts) warn(`${file}: ${doubt}`);
  return model;
}
