// What judging, a study and the comparison of reviewers find, as they return and print it.
import { z } from 'zod';
import { list } from '../../formats/read-only-list.js';
import { abstentionSchema, agreementSchema } from './model-file.js';
import { FAMILY_NAMES, LEARNER_NAMES, SELECTIONS } from './settings.js';
import { CONSISTENCIES, VERDICTS } from './verdicts.js';

const maskVerdict = z.enum(VERDICTS);
const oracleVerdict = z.enum([...VERDICTS, 'unknown']);
const reviews = list(z.object({ by: z.string(), verdict: maskVerdict })).describe("Each person's verdict");

const classification = z.object({
  consistency: z.enum(CONSISTENCIES),
  rule: z.string().describe("The rule that fired, or a forest's probability"),
  errorRate: z
    .number()
    .describe("The share of its training rows that the rule got wrong, or 1 − a forest's probability"),
  trusted: z.boolean().describe('False where the model is too unsure, so that the pair might be of either class'),
});

const caseJudgement = z.object({
  case: z.string(),
  verdict: oracleVerdict,
  rule: z.string().describe('The rule of the latest comparison that supports the verdict, or why there is none'),
  by: z.enum(['oracle', 'person']),
  comparisons: list(
    classification.extend({ version: z.string(), earlier: maskVerdict.describe("People's verdict on that version") }),
  ),
  reviews,
});

export const judgementSchema = z.object({
  verdict: oracleVerdict,
  cases: list(caseJudgement),
  abstention: abstentionSchema
    .optional()
    .describe('Where the oracle abstains by a precision: what that gave in validation'),
});

const attributeSet = z.object({
  label: z.string(),
  family: z.enum(FAMILY_NAMES),
  select: z.enum(SELECTIONS),
  attributes: list(z.string()).describe('What is selected from all rows. Each fold makes its own choice'),
});

const learner = z.enum(LEARNER_NAMES);

const studyTest = z.object({
  effect: z.enum(['attributes', 'learner', 'selection']).describe('What differs between the two sides'),
  a: z.string().describe('A set and a learner, such as "AW c45"'),
  b: z.string(),
  difference: z.number().describe('The accuracy of a minus that of b, over the same folds'),
  p: z.number(),
});

export const studySchema = z.object({
  sets: list(attributeSet),
  learners: list(learner),
  results: list(z.object({ set: z.string(), learner, accuracy: z.number(), auc: z.number(), kappa: z.number() })),
  tests: list(studyTest),
});

export const reviewersSchema = z.object({
  reviewers: list(z.object({ name: z.string(), verdicts: z.int(), correct: z.int() })).describe(
    'Each person, with how many masks they judged and called correct',
  ),
  pairs: list(agreementSchema.extend({ a: z.string(), b: z.string() })).describe(
    'Each two who judged the same masks. The oracle comes last, as b',
  ),
  people: agreementSchema.nullable().describe('Over all pairs of people; null where no mask has two verdicts'),
  oracle: agreementSchema
    .extend({ abstained: z.int().describe("People's verdicts on masks that the model left to a person") })
    .nullable()
    .describe("The oracle's verdicts beside each person's; null where it has none"),
  disputed: list(z.object({ case: z.string(), version: z.string(), reviews, oracle: oracleVerdict })).describe(
    'The masks on which people disagree',
  ),
});

export type Classification = Readonly<z.output<typeof classification>>;
export type CaseJudgement = Readonly<z.output<typeof caseJudgement>>;
export type Judgement = Readonly<z.output<typeof judgementSchema>>;
export type AttributeSet = Readonly<z.output<typeof attributeSet>>;
export type StudyTest = Readonly<z.output<typeof studyTest>>;
export type Study = Readonly<z.output<typeof studySchema>>;
export type ReviewerComparison = Readonly<z.output<typeof reviewersSchema>>;
