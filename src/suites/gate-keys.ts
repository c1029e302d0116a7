// The suite file's `gate` and `require` keys, which src/gate acts on.
import { z } from 'zod';
import { InputError, suggest } from '../base/input-error.js';
import { STEP_MEASURES } from '../measures/keys.js';

const margin = (fallback: number, description: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).default(fallback).describe(description);

export const EXPECTATIONS = ['same', 'no-worse', 'better'] as const;

const tag = z.string().min(1);

export const gateSchema = z
  .strictObject({
    spike_mm: margin(2, "By how much a trial's largest one-step rise in hausdorff may exceed the base's"),
    spike_voxels: margin(1, 'The same in lengths of a voxel, where that is more and the trials had parted ways before'),
    drift_jaccard: margin(0.005, 'By how much the mean jaccard over steps and cases may fall'),
    drift_mm: margin(0.25, 'By how much the mean hausdorff over steps and cases may rise'),
    drift_steps: z
      .number()
      .min(0)
      .max(1)
      .default(0.02)
      .describe('By what share of the steps the bad steps of one kind may grow'),
    drift_p: z
      .number()
      .gt(0)
      .lt(1)
      .default(0.05)
      .describe('How readily a loss over cases counts: each figure is tested at a fifth or a tenth of this'),
    harm_jaccard: margin(0.05, 'The least loss in jaccard by which a single case is clearly harmed'),
    harm_mm: margin(10, 'The same in mean hausdorff'),
    collateral_mm3: margin(
      10,
      "How much more of another label's right voxels the edits of a label may cost in a trial",
    ),
    lockstep_jaccard: margin(0.002, "By how much the mean jaccard may fall on the base's own inputs"),
    lockstep_gain: z
      .number()
      .min(0)
      .max(1)
      .default(0.02)
      .describe("The share of a step's gain in jaccard that may be lost on the base's own inputs, on average"),
    lockstep_mm: margin(2, "By how much one step's hausdorff may rise on the base's own inputs"),
    max_slowdown: z.number().min(1).optional().describe('Fail where the editor takes this many times as long'),
    expect: z
      .enum(EXPECTATIONS)
      .default('no-worse')
      .describe('What passes: the same steps, a version that is no worse, or only one that is clearly better'),
    by: z
      .union([tag, z.array(tag)])
      .optional()
      .describe('A tag, or several. The cases with each of its values are also judged as a group'),
    max_seeds: z
      .int()
      .min(1)
      .max(1000)
      .default(8)
      .describe('With --base-editor, seeds are added up to this many in all'),
  })
  .describe('The margins and settings of the regression gate');

export type Margins = z.output<typeof gateSchema>;

type Overrides = { [Key in keyof Margins]-?: z.ZodOptional<z.ZodType<NonNullable<Margins[Key]>, Margins[Key]>> };

/** The same keys without their defaults, to override some of a suite's. */
export const gateOverridesSchema = z.strictObject(
  Object.fromEntries(
    Object.entries(gateSchema.shape).map(([key, field]) => [
      key,
      z.optional(field.unwrap()).describe(field.description ?? ''),
    ]),
  ) as unknown as Overrides,
);

const requirementSchema = z
  .strictObject({
    measure: z.enum(STEP_MEASURES).optional().describe('The measure that at_least, at_most or max_setback limits'),
    at_least: z.number().optional().describe('The measure has to reach this value or more'),
    at_most: z.number().optional().describe('The measure has to reach this value or less'),
    max_setback: z.number().min(0).optional().describe('No step may make the measure worse by more than this'),
    accepted: z.literal(true).optional().describe("The run's oracle has to accept the mask"),
    by_step: z.int().min(0).optional().describe('Only the steps up to this one count; by default all do'),
    by_seconds: z
      .number()
      .min(0)
      .optional()
      .describe("Only the steps that end within this many of the user's seconds count"),
    share: z.number().gt(0).max(1).default(1).describe("The share of each editor's trials that has to meet it"),
    editor: z.string().optional().describe('Applies to this editor alone'),
    user: z.string().optional().describe('Applies to this user alone'),
  })
  .refine(
    (rule) =>
      [rule.at_least, rule.at_most, rule.max_setback, rule.accepted].filter((each) => each !== undefined).length === 1,
    'a requirement takes exactly one of at_least, at_most, max_setback and accepted',
  )
  .refine(
    (rule) => (rule.measure === undefined) !== (rule.accepted === undefined),
    'at_least, at_most and max_setback need a measure, and accepted takes none',
  );

export type Requirement = z.output<typeof requirementSchema>;

/** Whether a requirement's `editor` or `user` covers this one. A name also covers its sweep, as in `NAME[reach=2]`. */
export const covers = (wanted: string | undefined, name: string): boolean =>
  wanted === undefined || name === wanted || name.startsWith(`${wanted}[`);

export function requireNamesOf(
  rules: readonly Requirement[],
  key: 'editor' | 'user',
  present: readonly { readonly name: string }[],
  file: string | undefined,
): void {
  const names = present.map(({ name }) => name);
  const stray = rules.map((rule) => rule[key]).find((wanted) => !names.some((name) => covers(wanted, name)));
  if (stray === undefined) return;
  const problem = `a requirement names the ${key} "${stray}", which the run does not have`;
  throw new InputError({ file, problem, remedy: suggest(stray, names) });
}

export const requireSchema = z
  .array(requirementSchema)
  .describe('What each trial has to achieve, with or without a baseline');
