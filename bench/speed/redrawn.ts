// Masks that are new all over at every step.
import { randomFillSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { range } from '../../src/base/collections.js';
import { largest, mean, median } from '../../src/base/summary-statistics.js';
import type { Case } from '../../src/cases/case.js';
import { writeVolume } from '../../src/formats/write.js';
import { growBox, wholeBox } from '../../src/volume/box.js';
import { boxMask, fromDense } from '../../src/volume/dense.js';
import { offsetOf, plainGrid, voxelsIn, type Grid, type GridSize } from '../../src/volume/grid.js';
import { difference } from '../../src/volume/mask-algebra.js';
import { MaskBuilder, type Mask } from '../../src/volume/mask.js';
import { inScratch, runCommand, type CaseFiles } from '../timing.js';
import { factorText, runPeer, timeRow, type Row } from './row.js';

const USERS = ['volume', 'distance'];

/** An organ of 40%, 34% and 50% of the grid's sides. */
function ellipsoid([nx, ny, nz]: GridSize): Mask {
  const rows = new MaskBuilder([nx, ny, nz]);
  for (const row of range(ny * nz)) {
    const left = 1 - (((row % ny) / ny - 0.5) / 0.17) ** 2 - ((Math.floor(row / ny) / nz - 0.5) / 0.25) ** 2;
    const half = Math.floor(0.2 * nx * Math.sqrt(left));
    if (half > 0) rows.add(row * nx + Math.round(0.45 * nx) - half, row * nx + Math.round(0.45 * nx) + half);
  }
  return rows.finish();
}

function scattered(share: number, size: GridSize): Mask {
  const voxels = randomFillSync(new Uint8Array(voxelsIn(size)));
  for (let i = 0; i < voxels.length; i++) voxels[i] = Number(voxels[i] < 256 * share);
  return fromDense(voxels, size);
}

/** By one voxel along each axis at odd steps. The mask does not touch the grid's far faces. */
function moved({ size, runs }: Mask, step: number): Mask {
  const shift = (step % 2) * offsetOf([1, 1, 1], size);
  return { size, runs: runs.map((offset) => offset + shift) };
}

const filled = (size: GridSize, inset = 0): Mask => boxMask(growBox(wholeBox(size), [-inset, -inset, -inset]), size);

export const KINDS = {
  speckled: (reference: Mask): Mask => difference(reference, scattered(0.05, reference.size)),
  noisy: ({ size }: Mask): Mask => scattered(0.5, size),
  inverted: (reference: Mask, step: number): Mask => difference(filled(reference.size), moved(reference, step)),
  // It gives up its outermost voxels at odd steps, since a mask that stays the same costs nothing.
  full: ({ size }: Mask, step: number): Mask => filled(size, step % 2),
};

interface Redrawing {
  readonly grid: Grid;
  readonly reference: Mask;
  readonly steps: number;
  readonly maskAt: (step: number) => Mask;
}

/** Writes each step's mask for the peer and for the editor, and gives the flags of a run with that editor. */
export function writeRedrawing(
  folder: string,
  { grid, reference, steps, maskAt }: Redrawing,
): { files: CaseFiles; masks: string[]; flags: string[] } {
  const masks = range(steps + 1).map((step) => {
    const [file, mask] = [join(folder, `${step}.nii`), maskAt(step)];
    writeVolume(file, mask, grid);
    writeFileSync(join(folder, `${step}.runs`), mask.runs);
    return file;
  });
  const files = { reference: join(folder, 'reference.nii'), initial: masks[0] };
  writeVolume(files.reference, reference, grid);
  const editor = fileURLToPath(new URL('mask-editor.js', import.meta.url));
  return { files, masks, flags: ['--editor', editor, '--option', `folder=${folder}`, '--steps', String(steps)] };
}

export function redrawing(kind: keyof typeof KINDS, size: GridSize, steps: number): Redrawing {
  const reference = ellipsoid(size);
  return { grid: plainGrid(size, [0.78, 0.78, 1.5]), reference, steps, maskAt: (step) => KINDS[kind](reference, step) };
}

export const raggedRows = (kind: keyof typeof KINDS, size: GridSize, steps: number): Row[] =>
  inScratch((folder) => {
    const { files, masks, flags } = writeRedrawing(folder, redrawing(kind, size, steps));
    const peer = runPeer(files.reference, masks);
    const peerMs = mean(peer.stepsMs);
    const runs = USERS.map((user) => runCommand(files, [...flags, '--user', user]));
    const timesMs = runs.map(({ firstMs, stepsMs }) => [firstMs, ...stepsMs]);
    const [work, peakMb] = [`${kind}, ${size.join('×')}`, largest(runs.map(({ ownPeakMb }) => ownPeakMb))];
    return [
      ...USERS.map((user, i) => timeRow(`${work}, mean step, ${user}`, mean(timesMs[i]), peerMs, '2×')),
      timeRow(`${work}, slowest step`, largest(timesMs.flat()), peerMs, '1×'),
      [
        `${work}, memory`,
        `${Math.round(peakMb)} MB`,
        `${Math.round(peer.peakMb)} MB`,
        factorText(peer.peakMb / peakMb),
        '1×',
      ],
    ];
  });

export const movingRows = ({ grid, reference, initial }: Case): Row[] =>
  inScratch((folder) => {
    const maskAt = (step: number): Mask => moved(initial, step);
    const { files, masks, flags } = writeRedrawing(folder, { grid, reference, steps: 7, maskAt });
    const peerMs = median(runPeer(files.reference, masks.slice(0, 3)).stepsMs);
    return USERS.map((user) => {
      const { stepsMs } = runCommand(files, [...flags, '--user', user]);
      return timeRow(`kidneys, moving surface, median step, ${user}`, median(stepsMs), peerMs, '5×');
    });
  });
