// The files of a run folder in format 2, as what it adds to format 1: label maps, channels, objects, openings and tags.
// Once released, this file is frozen too. A later change is a format 3, with a step in upgrade.ts.
import { z } from 'zod';
import * as format1 from './format-1.js';

const { measures } = format1;

/** A ragged mask is one bit for each voxel of the grid, x fastest and the lowest bit first, in Base64. */
export const mask = z.union([format1.lengths, z.looseObject({ bits: z.string() })]);
const gesture = z.enum([...format1.gesture.options, 'box3d']);

const ofAnySource = {
  tags: z.record(z.string(), z.string()).optional(),
  start: z.literal('editor').optional(),
  together: z
    .array(z.looseObject({ label: z.union([z.number(), z.string()]), name: z.string().optional() }))
    .optional(),
  object: z.int().min(1).optional(),
};

const fileSource = format1.fileSource.extend({
  ...ofAnySource,
  assume: z.record(z.string(), z.string()).optional(),
  labelName: z.string().optional(),
  channels: z.array(z.looseObject({ name: z.string(), image: z.string(), channel: z.int().optional() })).optional(),
});

const generatedSource = format1.generatedSource.extend({
  ...ofAnySource,
  label: z.union([z.number(), z.string()]).optional(),
  generate: format1.phantom.extend({ shape: z.enum(['lesion', 'vessel', 'organ', 'abdomen']).optional() }),
});

const caseRecord = format1.caseRecord.extend({
  source: z.union([fileSource, generatedSource]),
  hashes: format1.hashes.extend({ imageValues: z.string().optional(), ignored: z.string().optional() }),
  labels: z.array(z.looseObject({ label: z.int(), name: z.string(), inReference: z.boolean() })).optional(),
  channels: z.array(z.looseObject({ name: z.string(), hash: z.string() })).optional(),
  labelName: z.string().optional(),
  start: ofAnySource.start,
  tags: ofAnySource.tags,
  corrections: z.array(z.string()).optional(),
});

const user = format1.user.extend({
  gestures: z.array(gesture).optional(),
  first: gesture.nullable().optional(),
  worstLabelFirst: z.boolean().optional(),
  gestureShares: z.partialRecord(gesture, z.number()).optional(),
  click: z.looseObject({ depth: z.number(), miss: z.number() }).optional(),
  scribbleLength: z.number().optional(),
  undoChance: z.number().optional(),
  maxSeconds: z.number().optional(),
  time: z.record(z.string(), z.number()).optional(),
  person: z.looseObject({ reference: z.enum(['shown', 'hidden']) }).optional(),
});

export const manifest = format1.manifest.extend({
  format: z.literal(2),
  cases: z.array(caseRecord).min(1),
  editors: z.array(format1.editor.extend({ server: z.string().optional() })).min(1),
  users: z.array(user).min(1),
});

/** With `labels`, the other masks are those of all labels together. */
export const masks = format1.masks.extend({
  reference: mask,
  initial: mask,
  labels: z.array(z.looseObject({ label: z.int(), name: z.string(), reference: mask, initial: mask })).optional(),
  ignored: mask.optional(),
});

const action = format1.action.extend({
  interaction: format1.interaction.extend({
    kind: gesture,
    round: z.looseObject({ number: z.int(), last: z.boolean() }).optional(),
  }),
  label: z.int().optional(),
  timing: z.looseObject({ lookMs: z.number(), drawMs: z.number() }).optional(),
});

const step = format1.step.extend({
  action: action.nullable(),
  effort: format1.step.shape.effort.extend({ seconds: z.number().optional() }),
  change: mask,
  labels: z.array(z.looseObject({ label: z.int(), change: mask, measures })).optional(),
  surfaceDice: z.number().optional(),
  collateral: z.array(z.looseObject({ label: z.int(), mm3: z.number() })).optional(),
});

export const trial = format1.trial.extend({
  steps: z.array(step).min(1),
  stop: z.enum([...format1.trial.shape.stop.options, 'time-limit', 'finished', 'unfinished']),
  failure: format1.failure.extend({ action: action.nullable(), signal: z.string().optional() }).nullable(),
});
