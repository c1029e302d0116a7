import { z } from 'zod';
import type { Entry } from '../oracles/learned/ledger.js';
import { abstentionSchema, agreementSchema, modelSchema, type Model } from '../oracles/learned/model-file.js';
import { judgementSchema, reviewersSchema, studySchema } from '../oracles/learned/results.js';
import { FAMILY_NAMES, LEARNER_NAMES, POLICIES, PRECISION_RANGE, SELECTIONS } from '../oracles/learned/settings.js';
import { callback, maskShape, warnOption } from './common.js';
import { measureOptions } from './measure.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

const share = z.number().min(0).max(1).optional();
const precision = z
  .number()
  .min(PRECISION_RANGE[0])
  .max(PRECISION_RANGE[1])
  .optional()
  .describe("The share of the oracle's verdicts that have to be right; it leaves the other masks to a person");

/** How a ledger's masks are read. They are all of one kind, so there is no seg_label. */
export const ledgerShape = {
  ...z.object(maskShape).omit({ seg_label: true }).shape,
  label: maskShape.label.describe("A label's number, a segment's name, numbers joined by +, or all for a label map"),
  warn: warnOption,
  onMeasure: callback<(earlier: Entry, later: Entry) => void>().describe('Told of each pair before it is measured'),
};

const { odet_exponent, odet_scale } = measureOptions.shape;
export const measuringShape = { ...ledgerShape, odet_exponent, odet_scale };
const ODET_RESPELLINGS = { odetExponent: 'odet_exponent', odetScaleMm: 'odet_scale' } as const;

const learningShape = {
  ...measuringShape,
  min_leaf: z
    .int()
    .min(1)
    .optional()
    .describe('The fewest training rows for a leaf or rule; by default 4, but a forest chooses'),
  seed: z.number().optional().describe('Decides the folds, and what a learner draws by lot; by default 1'),
};
const LEARNING_RESPELLINGS = { ...ODET_RESPELLINGS, minLeaf: 'min_leaf' } as const;

const family = z.enum(FAMILY_NAMES).optional();
const attributes = family.describe("The measures; by default all, which are the paper's 18, or all that a table has");

export const pairsOptions = new Options({ ...measuringShape, attributes }, ODET_RESPELLINGS);

const pairTable = z.object({
  attributes: z.array(z.string()),
  rows: z.array(
    z.object({
      case: z.string().optional(),
      group: z.string().optional(),
      values: z
        .array(z.number().nullable())
        .describe('One for each attribute. A missing one is null, or NaN in JavaScript'),
      class: z.string(),
    }),
  ),
});

export const trainOptions = new Options(
  {
    ...learningShape,
    attributes,
    learner: z.enum(LEARNER_NAMES).optional().describe('By default c45'),
    select: z.enum(SELECTIONS).optional().describe('How to select among the attributes; by default none'),
    precision,
    out: z.string().optional().describe("The model's file. Its page is written beside it"),
  },
  LEARNING_RESPELLINGS,
);

const trainResult = z.object({
  accuracy: z.number().describe('In cross-validation, as are auc and kappa'),
  training_accuracy: z.number(),
  auc: z.number(),
  kappa: z.number(),
  size: z.int().describe('The leaves or rules'),
  attributes: z.array(z.string()),
  text: z.string(),
  doubts: z.array(z.string()).describe('Reasons not to rely on the model'),
  abstention: abstentionSchema.optional().describe('At the precision that was asked for'),
  reviewers: agreementSchema.optional().describe('Where several people judged one mask'),
  model: modelSchema.optional().describe('Left out by --json'),
});

export const showOptions = new Options({ out: z.string().optional().describe("An .html file for the model's page") });

export const studyOptions = new Options(
  {
    ...learningShape,
    learners: z.array(z.enum(LEARNER_NAMES)).min(1).optional().describe('By default all but forest'),
    attributes: z
      .array(family.unwrap())
      .min(1)
      .optional()
      .describe('The families of measures; by default simple, geometric and all'),
    out: z.string().optional().describe('A folder for the page, the table and the plots'),
    onSet: callback<(label: string) => void>().describe('Told of each attribute set before it is tried'),
  },
  LEARNING_RESPELLINGS,
);

export const judgingShape = {
  ...ledgerShape,
  policy: z.enum(POLICIES).optional().describe('Which earlier versions decide; by default the majority'),
  max_error: share.describe('A rule that got a larger share of its training rows wrong is not trusted; by default 0.1'),
  precision,
};

export const judgeOptions = new Options(
  {
    ...judgingShape,
    model: z.string().describe("A model's file, or paper"),
    candidate: z.string().describe('The version to judge'),
    pass_rate: share.describe('The share of cases that must be correct; by default 0.95'),
    write: z.boolean().optional().describe("Record the oracle's verdicts in the ledger"),
  },
  { passRate: 'pass_rate', maxError: 'max_error' },
);

export const agreementOptions = new Options({
  ...judgingShape,
  model: z
    .string()
    .optional()
    .describe("A model to judge each reviewed mask; by default the ledger's own verdicts of the oracle count"),
});

export const reviewOptions = new Options({
  ...ledgerShape,
  ledger: z
    .string()
    .optional()
    .describe("For a run: the ledger to add it to; by default ledger.csv in the run's folder"),
  candidate: z.string().optional().describe('Only the masks of this version'),
  all: z.boolean().optional().describe('The masks that have a verdict too, as for a second opinion'),
  by: z.string().optional().describe("The reviewer's name, for the column by"),
  port: z.int().min(0).max(65535).optional().describe('On 127.0.0.1; by default any free one'),
  lost: z
    .enum(['restore', 'forget'])
    .optional()
    .describe('What to do first with verdicts that the ledger has lost; by default they are named'),
});

const reviewResult = z.object({
  url: z.string(),
  ledger: z.string(),
  masks: z.int().describe('How many masks the page has at first'),
});

export const addRunOptions = new Options(
  {
    as: z.string().optional().describe("The version's name; by default that of the run's folder"),
    steps: z
      .array(z.int().min(0))
      .optional()
      .describe("The steps to add, each as a version; by default each trial's last"),
    with_reference: z.boolean().optional().describe("Add each case's reference too, as a version that is correct"),
  },
  { withReference: 'with_reference' },
);

const addedMasks = z.record(z.string(), z.int()).describe('How many masks each version gained. In JavaScript, a Map');

export const WRITE_PAIRS = new WorkflowSchema('writePairs', pairsOptions, pairTable);
export const TRAIN_ORACLE = new WorkflowSchema('trainOracle', trainOptions, trainResult);
export const SHOW_ORACLE = new WorkflowSchema('showOracle', showOptions, modelSchema);
export const STUDY_ORACLES = new WorkflowSchema('studyOracles', studyOptions, studySchema);
export const JUDGE_VERSION = new WorkflowSchema('judgeVersion', judgeOptions, judgementSchema);
export const REVIEWER_AGREEMENT = new WorkflowSchema('reviewerAgreement', agreementOptions, reviewersSchema);
export const REVIEW_MASKS = new WorkflowSchema('reviewMasks', reviewOptions, reviewResult);
export const ADD_RUN_TO_LEDGER = new WorkflowSchema('addRunToLedger', addRunOptions, addedMasks);

export type PairsOptions = Given<typeof pairsOptions>;
export type TrainOptions = Given<typeof trainOptions>;
export type TrainResult = Omit<Returned<typeof trainResult>, 'model'> & { readonly model: Model };
export type ShowOptions = Given<typeof showOptions>;
export type StudyOptions = Given<typeof studyOptions>;
export type JudgeOptions = Given<typeof judgeOptions>;
export type AgreementOptions = Given<typeof agreementOptions>;
export type ReviewOptions = Given<typeof reviewOptions>;
export type ReviewServer = Returned<typeof reviewResult> & { close(): Promise<void> };
export type AddRunOptions = Given<typeof addRunOptions>;
