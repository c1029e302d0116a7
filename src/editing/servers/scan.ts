import type { Image, VoxelArray } from '../../volume/image.js';
import type { SessionRequest } from '../host.js';
import { ProgramFailure } from '../program.js';

/** A run has checked this before its first trial, but a step that is replayed may have lost its image. */
export function imageOf({ image }: SessionRequest): Image {
  if (!image) throw new ProgramFailure('the editor needs an image, and the case has none');
  return image;
}

/** The image's values in a type that every version of PyTorch takes: uint8, int16 or float32. */
export const inCommonType = ({ data }: Image): VoxelArray =>
  data instanceof Uint8Array || data instanceof Int16Array || data instanceof Float32Array
    ? data
    : new Float32Array(data);
