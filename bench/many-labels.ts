// What it costs to list 40 labels of one scan, beside one of them. Listing reads, checks and hashes every case, as a run does.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { range } from '../src/base/collections.js';
import { packageFile } from '../src/base/package.js';
import { seededRandom } from '../src/base/random.js';
import { niftiHeader } from '../src/formats/nifti/write.js';
import { typeOf } from '../src/formats/stored-voxels.js';
import { plainGrid, type Grid } from '../src/volume/grid.js';
import type { VoxelArray } from '../src/volume/image.js';
import { inScratch } from './timing.js';

const WIDTH = 512;
/** The organs stand in this many tiers along z, each with two rows of four. */
const TIERS = 5;

export interface ListingCost {
  readonly seconds: number;
  readonly peakMb: number;
}

/** The slice with the organs of one tier, which are discs. */
function labelSlice(tier: number, radius: number): Uint8Array {
  return Uint8Array.from({ length: WIDTH ** 2 }, (_, i) => {
    const [x, y] = [i % WIDTH, Math.floor(i / WIDTH) - 128];
    const isInside = y >= 0 && y < 256 && Math.hypot((x % 128) - 64, (y % 128) - 64) < radius;
    return isInside ? 1 + 8 * tier + 4 * (y >> 7) + (x >> 7) : 0;
  });
}

/** A gzip file may be several in a row, so a slice that repeats is packed only once. */
function writeTiers(file: string, grid: Grid, sliceOf: (tier: number) => VoxelArray): void {
  const slices = range(TIERS).map(sliceOf);
  const packed = slices.map(({ buffer }) => gzipSync(new Uint8Array(buffer)));
  const members = range(grid.size[2]).map((z) => packed[Math.floor((z * TIERS) / grid.size[2])]);
  writeFileSync(file, Buffer.concat([gzipSync(niftiHeader(grid, typeOf(slices[0]))), ...members]));
}

/** A noisy CT and two label maps, stored in RAS as most NIfTI files are, so that reading has to turn them. */
function writeScan(folder: string, slices: number): void {
  const grid = { ...plainGrid([WIDTH, WIDTH, slices], [0.8, 0.8, 1]), direction: [-1, 0, 0, 0, -1, 0, 0, 0, 1] };
  const random = seededRandom('grain');
  const ctSlice = (tier: number): Int16Array =>
    Int16Array.from(labelSlice(tier, 50), (label) => 10 * label + random.integer(-20, 20));
  writeTiers(join(folder, 'ct.nii.gz'), grid, ctSlice);
  writeTiers(join(folder, 'reference.nii.gz'), grid, (tier) => labelSlice(tier, 50));
  writeTiers(join(folder, 'initial.nii.gz'), grid, (tier) => labelSlice(tier, 47));
}

function list(folder: string, label: string): ListingCost {
  const files = ['--image', 'ct.nii.gz', '--reference', 'reference.nii.gz', '--initial', 'initial.nii.gz'];
  const watcher = new URL('./peak-memory.js', import.meta.url).href;
  const command = ['--import', watcher, packageFile('dist/src/cli/main.js'), 'run', ...files, '--label', label];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [...command, '--list'], { cwd: folder, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, peakMb: Number(/^peak MB: (.*)$/m.exec(stderr)?.[1]) };
}

/** `segsim run --list` as a whole process, on a generated scan of 512 × 512 × `slices` voxels. */
export const listingCosts = (slices = 1000): { one: ListingCost; forty: ListingCost } =>
  inScratch((folder) => {
    writeScan(folder, slices);
    return { one: list(folder, '1'), forty: list(folder, 'all') };
  });
