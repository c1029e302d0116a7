// What `grade` finds, as it returns and prints it.
import { z } from 'zod';
import { list } from '../../formats/read-only-list.js';

const check = z.object({ name: z.string(), distance: z.number(), threshold: z.number(), pass: z.boolean() });

const detectionCounts = z.object({ tp: z.int(), fp: z.int(), fn: z.int(), tn: z.int() });

const ratio = z.number().nullable();
const detectionFigures = detectionCounts
  .extend({
    accuracy: ratio,
    precision: ratio,
    sensitivity: ratio,
    specificity: ratio,
    negative_predictive_value: ratio,
    fp_fraction: ratio,
  })
  .describe('Objects found and missed. A figure whose divisor is 0 is null');

const features = z.record(z.string(), z.number());

const caseGrade = z.object({
  case: z.string(),
  distance: z.number(),
  pass: z.boolean(),
  features,
  reference_features: features,
  failed_on: list(z.string()).describe('The features at fault, the farthest first; none for a pass'),
  message: z.string().nullable().describe('Why it failed; null for a pass'),
  checks: list(check).describe('One for each criterion'),
  detection: detectionCounts,
});

const score = z.object({
  name: z.string(),
  pass_rate: z.number().describe('From 0 to 1'),
  grade_mean: z.number().describe('From 0 to 10, by the mean distance'),
  grade_median: z.number().describe('From 0 to 10, by the median distance'),
  sweep: list(z.number()).optional().describe('The pass rate at each value of the sweep'),
});

const systemGrade = score.extend({ criteria: list(score), detection: detectionFigures, cases: list(caseGrade) });

const thresholdRule = z.object({ by: z.enum(['precision', 'alpha', 'beta']), value: z.number() });

export const gradesSchema = z.object({
  max: z.number().describe('The largest possible distance'),
  threshold: z.number(),
  threshold_rule: thresholdRule,
  oracle: z.string().describe('The description'),
  criteria: list(z.object({ name: z.string(), max: z.number(), threshold: z.number() })).describe(
    'All features together, each alone, and overlap',
  ),
  sweep: z.object({ over: z.enum(['alpha', 'beta']), values: list(z.number()) }).optional(),
  systems: list(systemGrade),
});

export type FeatureCheck = Readonly<z.output<typeof check>>;
export type DetectionCounts = Readonly<z.output<typeof detectionCounts>>;
export type DetectionFigures = Readonly<z.output<typeof detectionFigures>>;
export type CaseGrade = Readonly<z.output<typeof caseGrade>>;
export type Score = Readonly<z.output<typeof score>>;
export type SystemGrade = Readonly<z.output<typeof systemGrade>>;
export type ThresholdRule = Readonly<z.output<typeof thresholdRule>>;
export type Grades = Readonly<z.output<typeof gradesSchema>>;
