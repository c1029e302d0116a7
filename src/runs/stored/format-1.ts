// The files of a run folder in format 1. This file is frozen: it imports no list that could grow, and never changes.
// Fields that it does not name are kept, and one that a reader can do without is optional.
import { z } from 'zod';
import type { Voxel } from '../../volume/grid.js';

const triple = z.tuple([z.number(), z.number(), z.number()]);
const label = z.union([z.number(), z.string()]);
const intent = z.enum(['add', 'remove']);
const view = z.enum(['axial', 'coronal', 'sagittal']);
export const gesture = z.enum(['sketch', 'click', 'scribble', 'box', 'lasso']);

/** Long lists are not checked item by item, which would take longer than reading them. */
export const lengths = z.custom<number[]>(Array.isArray);
const voxels = z.custom<Voxel[]>(Array.isArray);

export const grid = z.looseObject({
  size: triple,
  spacingMm: triple,
  originMm: triple,
  direction: z.array(z.number()).length(9),
});

export const settings = z.looseObject({
  steps: z.int().min(0),
  stopAt: z.number().nullable().optional(),
  targetJaccard: z.number().optional(),
  toleranceMm: z.number().optional(),
  timeoutMs: z.number().positive().optional(),
  openTimeoutMs: z.number().positive().optional(),
});

const flaws = z.looseObject({
  severity: z.number().optional(),
  seed: z.int().optional(),
  kinds: z.array(z.enum(['misfit', 'leak', 'missing', 'hole', 'island'])).optional(),
  like: z.string().optional(),
});

export const fileSource = z.looseObject({
  name: z.string(),
  reference: z.string(),
  image: z.string().optional(),
  channel: z.int().optional(),
  initial: z.string().optional(),
  label: label.optional(),
  segLabel: label.optional(),
  threshold: z.number().optional(),
  resample: z.boolean().optional(),
  flaws: flaws.optional(),
});

export const phantom = z.looseObject({
  shape: z.enum(['lesion', 'vessel', 'organ']).optional(),
  seed: z.int().optional(),
  small: z.boolean().optional(),
});

export const generatedSource = z.looseObject({ name: z.string(), generate: phantom, flaws: flaws.optional() });

export const hashes = z.looseObject({ image: z.string().nullable(), reference: z.string(), initial: z.string() });

export const caseRecord = z.looseObject({
  name: z.string(),
  source: z.union([fileSource, generatedSource]),
  grid,
  fileGrid: grid,
  hashes,
});

export const editor = z.looseObject({
  name: z.string(),
  spec: z.string(),
  version: z.string().nullable().default(null),
  scriptHash: z.string().optional(),
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});

const weights = z.looseObject({ alpha: z.number(), beta: z.number(), gamma: z.number(), viewReward: z.number() });

export const user = z
  .looseObject({
    name: z.string(),
    family: z.string(),
    base: z.string(),
    error: z.string(),
    slice: z.string(),
    gestures: z.array(gesture),
    inaccuracyMm: z.number(),
    slip: z.number(),
    persistent: z.boolean(),
    cautious: z.boolean(),
    stopAt: z.number().nullable(),
    stopsWhenAccepted: z.boolean(),
    weights: weights.partial(),
    views: z.array(view),
    source: z.looseObject({ kind: z.enum(['module', 'script']), hash: z.string() }),
  })
  .partial()
  .required({ name: true });

export const manifest = z.looseObject({
  format: z.literal(1),
  versions: z.looseObject({ segsim: z.string(), user: z.int() }),
  settings,
  cases: z.array(caseRecord).min(1),
  editors: z.array(editor).min(1),
  users: z.array(user).min(1),
  seeds: z.array(z.int()).min(1),
  oracles: z.array(
    z.looseObject({ kind: z.enum(['learned', 'graphic']), hash: z.string(), threshold: z.number().optional() }),
  ),
  shard: z
    .looseObject({
      index: z.int().min(1),
      count: z.int().min(1).max(100_000),
      suiteCases: z.int().min(1),
      suiteHash: z.string(),
      require: z.array(z.unknown()),
    })
    .optional(),
});

/** Each mask is the lengths of its gaps and runs in turn. */
export const masks = z.looseObject({ reference: lengths, initial: lengths });

export const interaction = z.looseObject({
  kind: gesture,
  intent,
  view,
  axis: z.literal([0, 1, 2]),
  slice: z.int(),
  strokes: z.array(z.looseObject({ closed: z.boolean(), voxels })),
  marks: voxels,
});

/** JSON writes a rating that is not finite as null. */
const rating = z.number().nullable().transform(Number);

export const action = z.looseObject({
  interaction,
  errorVoxels: z.number(),
  undo: z.boolean(),
  reasons: z.looseObject({
    errors: z.array(z.looseObject({ intent, voxels: z.number(), rating })),
    slices: z.array(z.looseObject({ view, slice: z.int(), pixels: z.number(), rating })),
  }),
  fileSlice: z.int(),
});

const measure = z.number().nullable();

/** Any measure may be absent, but for the two by which runs are judged. */
export const measures = z.object({ jaccard: measure, hausdorff: measure }).catchall(measure);

export const step = z.looseObject({
  step: z.int(),
  action: action.nullable(),
  effort: z.looseObject({ strokeMm: z.number(), sliceChanges: z.number(), viewChanges: z.number() }),
  refused: z.boolean(),
  change: lengths,
  measures,
  accepted: z.boolean().optional(),
  oracleDistance: z.number().nullable().optional(),
  editorMs: z.number(),
  simulatorMs: z.number(),
  log: z.string(),
});

export const failure = z.looseObject({ message: z.string(), action: action.nullable(), log: z.string() });

export const trial = z.looseObject({
  case: z.string(),
  editor: z.string(),
  user: z.string(),
  seed: z.int(),
  steps: z.array(step).min(1),
  stop: z.enum(['perfect', 'target-reached', 'step-limit', 'stuck', 'editor-failed', 'editor-timeout']),
  failure: failure.nullable(),
});
