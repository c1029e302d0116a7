import { gzipSync } from 'node:zlib';
import { writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { toDense } from '../volume/dense.js';
import type { Grid } from '../volume/grid.js';
import type { Image } from '../volume/image.js';
import type { Mask } from '../volume/mask.js';
import { ENDINGS } from './endings.js';
import { niftiHeader } from './nifti/write.js';
import { nrrdHeader } from './nrrd.js';
import { typeOf } from './stored-voxels.js';

const MAX_NIFTI_LENGTH = 2 ** 15 - 1;

/** Writes a mask or an image that lies on `grid` as .nii, .nii.gz or compressed .nrrd, by the file's ending. */
export function writeVolume(file: string, volume: Mask | Image, grid: Grid): void {
  const data = 'runs' in volume ? toDense(volume) : volume.data;
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (/\.nrrd$/i.test(file))
    return writeWhole(file, Buffer.concat([nrrdHeader(grid, typeOf(data), 'gzip'), gzipSync(bytes)]));
  if (!ENDINGS.nifti.test(file)) {
    throw new InputError({
      file,
      problem: 'segsim does not write this format',
      remedy: 'End the name in .nii.gz, .nii or .nrrd.',
    });
  }
  if (Math.max(...grid.size) > MAX_NIFTI_LENGTH) {
    throw new InputError({
      file,
      problem: `NIfTI holds at most ${MAX_NIFTI_LENGTH} voxels along an axis`,
      remedy: 'Write .nrrd.',
    });
  }
  const whole = Buffer.concat([niftiHeader(grid, typeOf(data)), bytes]);
  writeWhole(file, /\.gz$/i.test(file) ? gzipSync(whole) : whole);
}
