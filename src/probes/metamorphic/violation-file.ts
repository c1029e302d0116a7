// violation.json: what `replay` needs, beside the stored edits, to tell whether a violation is still there.
import { join } from 'node:path';
import { z } from 'zod';
import { AXES, perAxis, type GridSize, type Voxel } from '../../volume/grid.js';
import type { Mask } from '../../volume/mask.js';
import { readStored, writeStored } from '../stored-json.js';
import type { Expectation } from './disagreement.js';
import type { FollowUp, Tolerances } from './follow-up.js';
import type { Warp } from './warp.js';

export const violationFile = (folder: string): string => join(folder, 'violation.json');
/** The unchanged edit, as a run of one step. */
export const sourceFolder = (folder: string): string => join(folder, 'source');

/** A mask's runs: pairs of the first offset and the one past the last. */
const runs = z.array(z.int().nonnegative());
const point = z.tuple([z.number(), z.number(), z.number()]);

const format1 = z.object({
  change: z.string(),
  exact: z.boolean(),
  cuts: z.boolean(),
  maxWrong: z.number(),
  maxWrongExact: z.number(),
  ignored: runs,
  /** Where voxel 0 comes from, and the voxels one further along x, y and z. Null for a warp that bends. */
  affine: z.tuple([point, point, point, point]).nullable(),
  /** In place of a warp that bends, which cannot be stored: what it made of the source's answer. */
  expectations: z.array(z.object({ label: z.int(), expected: runs, blended: runs })),
});

export type StoredViolation = z.output<typeof format1>;

const CORNERS: readonly Voxel[] = [[0, 0, 0], ...AXES.map((along) => perAxis((axis) => Number(axis === along)))];

export function writeViolation(folder: string, change: string, followUp: FollowUp, limits: Tolerances): void {
  const { warp, expectations, exact, cuts, ignored } = followUp;
  const isAffine = !warp || warp.affine === true;
  const stored = ([label, { expected, blended }]: [number, Expectation]): StoredViolation['expectations'][number] => ({
    label,
    expected: [...expected.runs],
    blended: [...blended().runs],
  });
  writeStored(violationFile(folder), 1, {
    ...{ change, exact, cuts, maxWrong: limits.maxWrong, maxWrongExact: limits.maxWrongExact },
    ignored: [...(ignored?.runs ?? [])],
    affine: isAffine ? CORNERS.map((corner) => warp?.toSource(corner) ?? corner) : null,
    expectations: isAffine ? [] : [...expectations].map(stored),
  });
}

export const readViolation = (folder: string): StoredViolation =>
  readStored(violationFile(folder), [format1], 'Run "segsim metamorph" again.');

export const maskOfRuns = (stored: readonly number[], size: GridSize): Mask => ({
  size,
  runs: Int32Array.from(stored),
});

export const affineWarp = ([origin, ...steps]: NonNullable<StoredViolation['affine']>, grid: Warp['grid']): Warp => ({
  grid,
  affine: true,
  toSource: (voxel) =>
    perAxis((axis) =>
      AXES.reduce((at: number, along) => at + voxel[along] * (steps[along][axis] - origin[axis]), origin[axis]),
    ),
});
