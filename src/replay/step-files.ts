// One step as files that a viewer opens over the user's own scan.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onFile, writeWhole } from '../base/files.js';
import type { Case } from '../cases/case.js';
import type { Interaction, Stroke } from '../editing/contract.js';
import { markupsJson, type Markup } from '../formats/markups.js';
import { requireEmptyFolder } from '../runs/write.js';
import { pointOf, type Grid } from '../volume/grid.js';
import type { LabelMasks } from '../volume/label-masks.js';
import { writeLabelFile } from './label-file.js';

const REPLAY_FORMAT = 1;
const SUMMARY = 'replay.json';

export interface StepFiles {
  /** A mask or an interaction that is null gets no file. */
  readonly masks: Readonly<Record<'before' | 'after' | 'recorded' | 'reference', LabelMasks | null>>;
  readonly interaction: Interaction | null;
  readonly summary: object;
}

/** A folder of an earlier replay may be used again. */
export function requireReplayFolder(folder: string): void {
  if (!existsSync(join(folder, SUMMARY))) requireEmptyFolder(folder);
}

function markupsOf({ kind, intent, strokes, marks }: Interaction, grid: Grid): Markup[] {
  const typeOf = ({ closed, voxels }: Stroke): Markup['type'] =>
    kind === 'box' || kind === 'box3d' || voxels.length === 1 ? 'Fiducial' : closed ? 'ClosedCurve' : 'Curve';
  const drawn = strokes.map((stroke, i) => ({
    name: `${intent} ${kind} ${i + 1}`,
    type: typeOf(stroke),
    points: stroke.points_mm,
  }));
  if (marks.length === 0) return drawn;
  return [...drawn, { name: `${intent} here`, type: 'Fiducial', points: marks.map((voxel) => pointOf(voxel, grid)) }];
}

/** Gives the names of the files that it wrote. */
export function writeStepFiles(
  folder: string,
  { grid, fileGrid }: Case,
  { masks, interaction, summary }: StepFiles,
): string[] {
  const written: string[] = [];
  function put<Content>(name: string, content: Content | null, write: (file: string, content: Content) => void): void {
    const file = join(folder, name);
    if (content === null) return onFile(file, () => rmSync(file, { force: true }));
    write(file, content);
    written.push(name);
  }
  put(SUMMARY, `${JSON.stringify({ format: REPLAY_FORMAT, ...summary }, null, 2)}\n`, writeWhole);
  for (const [role, labelMasks] of Object.entries(masks)) {
    put(`${role}.nii.gz`, labelMasks, (file, content) => writeLabelFile(file, content, grid, fileGrid));
  }
  put('interaction.json', interaction && `${JSON.stringify(interaction)}\n`, writeWhole);
  put('stroke.mrk.json', interaction && markupsJson(markupsOf(interaction, grid)), writeWhole);
  return written;
}
