// Trials and masks as the gzipped JSON that a run folder stores.
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { STEP_MEASURES } from '../measures/keys.js';
import { pointOf, type Grid, type GridSize, type Voxel } from '../volume/grid.js';
import type { Mask } from '../volume/mask.js';
import type { TrialRecord } from './trial-record.js';

const MAX_UNPACKED_BYTES = 500 * 2 ** 20;

export interface CaseMasks {
  readonly reference: Mask;
  readonly initial: Mask;
}

/** A mask is stored as the lengths of its gaps and runs in turn, which pack well. */
function lengthsOf({ runs }: Mask): number[] {
  const lengths: number[] = [];
  for (let i = 0; i < runs.length; i++) lengths.push(runs[i] - (i > 0 ? runs[i - 1] : 0));
  return lengths;
}

function maskOf(lengths: readonly number[], size: GridSize): Mask {
  const runs = new Int32Array(lengths.length);
  for (let i = 0, offset = 0; i < runs.length; i++) runs[i] = offset += lengths[i];
  return { size, runs };
}

const unpack = (bytes: Uint8Array): unknown =>
  JSON.parse(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES }).toString());

export const encodeMasks = ({ reference, initial }: CaseMasks): Uint8Array =>
  gzipSync(JSON.stringify({ reference: lengthsOf(reference), initial: lengthsOf(initial) }));

export function decodeMasks(bytes: Uint8Array, { size }: Grid): CaseMasks {
  const { reference, initial } = unpack(bytes) as Record<keyof CaseMasks, number[]>;
  return { reference: maskOf(reference, size), initial: maskOf(initial, size) };
}

/** A stroke's points in mm are left out, since they follow from its voxels. */
export function encodeTrial(trial: TrialRecord): Uint8Array {
  const steps = trial.steps.map((step) => ({ ...step, change: lengthsOf(step.change) }));
  return gzipSync(
    JSON.stringify({ ...trial, steps }, (key, value: unknown) => (key === 'points_mm' ? undefined : value)),
  );
}

const list = z.custom<unknown[]>(Array.isArray);
const actionShape = z.object({ interaction: z.object({ strokes: z.array(z.object({ voxels: list })), marks: list }) });
const stepShape = z.object({
  step: z.int(),
  change: list,
  editorMs: z.number(),
  measures: z.object(Object.fromEntries(STEP_MEASURES.map((key) => [key, z.number().nullable()]))),
});
const trialShape = z.object({
  steps: z
    .tuple([stepShape], stepShape.extend({ action: actionShape }))
    .refine((steps) => steps.every(({ step }, index) => step === index)),
  stop: z.string(),
  failure: z.object({ message: z.string(), action: actionShape.nullable() }).nullable(),
});

export function decodeTrial(bytes: Uint8Array, grid: Grid): TrialRecord {
  const stored = unpack(bytes) as TrialRecord;
  trialShape.parse(stored);
  const steps = stored.steps.map((step) => ({
    ...step,
    change: maskOf(step.change as unknown as number[], grid.size),
  }));
  for (const { action } of [...steps, ...(stored.failure ? [stored.failure] : [])]) {
    for (const stroke of action?.interaction.strokes ?? []) {
      Object.assign(stroke, { points_mm: stroke.voxels.map((voxel: Voxel) => pointOf(voxel, grid)) });
    }
  }
  return { ...stored, steps };
}
