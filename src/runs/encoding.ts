// Trials and masks as the gzipped JSON that a run folder stores.
import { gunzipSync, gzipSync } from 'node:zlib';
import { InputError } from '../base/input-error.js';
import { sum } from '../base/summary-statistics.js';
import type { Case } from '../cases/case.js';
import { given } from '../cases/source.js';
import { pointOf, type Grid, type GridSize } from '../volume/grid.js';
import { maskOfLabel } from '../volume/label-masks.js';
import type { Mask } from '../volume/mask.js';
import { bitsOf, maskOfBits, packedBytes, packedIfRagged } from '../volume/packed.js';
import {
  upgradedEffort,
  upgradedMasks,
  upgradedMeasures,
  upgradedTrial,
  type StoredMask,
  type StoredMasks,
  type StoredTrial,
} from './stored/upgrade.js';
import type { Action, StepRecord, TrialRecord } from './trial-record.js';

const MAX_UNPACKED_BYTES = 500 * 2 ** 20;

export type CaseMasks = Pick<Case, 'reference' | 'initial' | 'labels' | 'ignored'>;

type StoredStep = StoredTrial['steps'][number];

/** A mask is stored as the lengths of its gaps and runs in turn, which pack well, unless it is so ragged that it is packed. */
function storedMask(mask: Mask): StoredMask {
  const bits = bitsOf(packedIfRagged(mask));
  if (bits) return { bits: Buffer.from(bits).toString('base64') };
  const [{ runs }, lengths] = [mask, [] as number[]];
  for (let i = 0; i < runs.length; i++) lengths.push(runs[i] - (i > 0 ? runs[i - 1] : 0));
  return lengths;
}

function maskOf(stored: StoredMask, size: GridSize): Mask {
  if (!Array.isArray(stored)) {
    const bits = Buffer.from(stored.bits, 'base64');
    if (bits.length === packedBytes(size)) return maskOfBits(bits, size);
    throw new Error('a mask does not fit its grid');
  }
  const runs = new Int32Array(stored.length);
  for (let i = 0, offset = 0; i < runs.length; i++) runs[i] = offset += stored[i];
  return { size, runs };
}

/** The masks of a case are read at every step, so they are unpacked once. */
const plainMaskOf = (stored: StoredMask, size: GridSize): Mask => ({ size, runs: maskOf(stored, size).runs });

const unpack = (bytes: Uint8Array): unknown =>
  JSON.parse(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES }).toString());

export function encodeMasks({ reference, initial, labels, ignored }: CaseMasks): Uint8Array {
  const stored: StoredMasks = {
    reference: storedMask(reference),
    initial: storedMask(initial),
    labels:
      labels &&
      [...labels.names].map(([label, name]) => ({
        label,
        name,
        reference: storedMask(maskOfLabel(labels.reference, label)),
        initial: storedMask(maskOfLabel(labels.initial, label)),
      })),
    ignored: ignored && storedMask(ignored),
  };
  return gzipSync(JSON.stringify(stored));
}

export function decodeMasks(bytes: Uint8Array, { size }: Grid): CaseMasks {
  const { reference, initial, labels, ignored } = upgradedMasks(unpack(bytes));
  return given({
    reference: plainMaskOf(reference, size),
    initial: plainMaskOf(initial, size),
    labels: labels && {
      names: new Map(labels.map((each) => [each.label, each.name])),
      reference: new Map(labels.map((each) => [each.label, plainMaskOf(each.reference, size)])),
      initial: new Map(labels.map((each) => [each.label, plainMaskOf(each.initial, size)])),
    },
    ignored: ignored && plainMaskOf(ignored, size),
  });
}

/** A stroke's points in mm are left out, since they follow from its voxels. */
function storedAction(action: Action | null): object | null {
  const strokes = action?.interaction.strokes.map(({ closed, voxels }) => ({ closed, voxels }));
  return action && { ...action, interaction: { ...action.interaction, strokes } };
}

/** Only masks of noise on a large grid come near the limit: each takes a character for every six voxels. */
function requireStorable({ steps, editor, case: name }: TrialRecord): void {
  const changes = steps.flatMap(({ change, labels = [] }) => [change, ...labels.map((each) => each.change)]);
  if (sum(changes.map((change) => bitsOf(change)?.length ?? 0)) * (4 / 3) < 0.9 * MAX_UNPACKED_BYTES) return;
  const problem = `the masks that ${editor} gives on "${name}" are so ragged that its trial takes over ${MAX_UNPACKED_BYTES / 2 ** 20} MB`;
  throw new InputError({ problem, remedy: 'Give fewer --steps, or crop the case.' });
}

export function encodeTrial(trial: TrialRecord): Uint8Array {
  requireStorable(trial);
  const steps = trial.steps.map((step) => ({
    ...step,
    action: storedAction(step.action),
    change: storedMask(step.change),
    labels: step.labels?.map((each) => ({ ...each, change: storedMask(each.change) })),
  }));
  const failure = trial.failure && { ...trial.failure, action: storedAction(trial.failure.action) };
  return gzipSync(JSON.stringify({ ...trial, steps, failure }));
}

function actionOf(stored: StoredStep['action'], grid: Grid): Action | null {
  if (!stored) return null;
  const strokes = stored.interaction.strokes.map((stroke) => ({
    ...stroke,
    points_mm: stroke.voxels.map((voxel) => pointOf(voxel, grid)),
  }));
  return { ...stored, interaction: { ...stored.interaction, strokes } };
}

function stepOf(stored: StoredStep, index: number, actions: readonly (Action | null)[], grid: Grid): StepRecord {
  if (stored.step !== index || (index > 0 && !stored.action)) throw new Error(`step ${index} is missing`);
  return given({
    ...stored,
    action: actions[index],
    effort: upgradedEffort(stored.effort, actions[index], actions[index - 1]),
    change: maskOf(stored.change, grid.size),
    measures: upgradedMeasures(stored.measures),
    oracleDistance: stored.oracleDistance ?? undefined,
    labels: stored.labels?.map(({ label, change, measures }) => ({
      label,
      change: maskOf(change, grid.size),
      measures: upgradedMeasures(measures),
    })),
  });
}

export function decodeTrial(bytes: Uint8Array, grid: Grid): TrialRecord {
  const { steps, failure, ...trial } = upgradedTrial(unpack(bytes));
  const actions = steps.map(({ action }) => actionOf(action, grid));
  return {
    ...trial,
    steps: steps.map((step, index) => stepOf(step, index, actions, grid)),
    failure: failure && { ...failure, action: actionOf(failure.action, grid) },
  };
}
