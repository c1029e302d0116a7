// The way into the WebAssembly kernels of the folder `assembly`. Each thread has one instance, made at its first use.
import { readFileSync } from 'node:fs';
import { lazy } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import { packageFile } from '../base/package.js';
import type { Mask } from '../volume/mask.js';

/** The place of a byte in the kernels' memory. JavaScript sees those past 2 GB as negative. */
export type Address = number;

/** What assembly/index.ts exports. */
export interface Kernels {
  readonly memory: { readonly buffer: ArrayBuffer };
  stackTop(): Address;
  releaseTo(top: Address): void;
  reserve(count: number, itemBytes: number): Address;
  reserveMask(nx: number, ny: number, nz: number, length: number): Address;
  eroded(mask: Address, reachesAcrossZ: boolean, givesBoundary: boolean): Address;
  faceForest(mask: Address, reachesAcrossZ: boolean): Address;
  cornerForest(mask: Address): Address;
  numberTrees(mask: Address, forest: Address): number;
  voxelsAndFirsts(mask: Address, labels: Address, count: number): Address;
  keepLargestOfEachSlice(mask: Address): void;
  sliceCounts(mask: Address): Address;
  coronal(mask: Address): Address;
  sagittal(mask: Address): Address;
  setSpacing(x: number, y: number, z: number): void;
  measureByVoxels(from: Address, target: Address, out: Address): void;
  measureByBox(from: Address, target: Address, out: Address, x: number, y: number, width: number, height: number): void;
}

/** TypeScript declares this only for browsers. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { readonly exports: Kernels };
};

function outOfMemory(): never {
  throw new InputError({
    problem: 'a mask is too large and ragged for the 4 GB that segsim can work in',
    remedy: 'Crop the scan, or give it larger voxels.',
  });
}

const loaded = lazy((): Kernels => {
  const module = new WebAssembly.Module(readFileSync(packageFile('dist/src/kernels/kernels.wasm')));
  try {
    return new WebAssembly.Instance(module, { workspace: { outOfMemory } }).exports;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError({
      problem: 'Node cannot reserve addresses for WebAssembly, probably because `ulimit -v` limits them',
      remedy: 'Lift that limit, or set NODE_OPTIONS=--disable-wasm-trap-handler.',
    });
  }
});

/** Whatever `use` reserves is released when it returns, so it has to copy its results out. */
export function inWorkspace<Result>(use: (kernels: Kernels) => Result): Result {
  const kernels = loaded();
  const top = kernels.stackTop();
  try {
    return use(kernels);
  } finally {
    kernels.releaseTo(top);
  }
}

/** This view and the next hold only until a kernel is called, since the memory may then grow. */
export const intsAt = (at: Address, length: number): Int32Array =>
  new Int32Array(loaded().memory.buffer, at >>> 0, length);
export const doublesAt = (at: Address, length: number): Float64Array =>
  new Float64Array(loaded().memory.buffer, at >>> 0, length);

/** A mask's size and the length of its runs come before the runs. */
const HEADER_BYTES = 16;

export function putMask({ size, runs }: Mask): Address {
  const at = loaded().reserveMask(size[0], size[1], size[2], runs.length);
  intsAt(at + HEADER_BYTES, runs.length).set(runs);
  return at;
}

export function takeMask(at: Address): Mask {
  const [nx, ny, nz, length] = intsAt(at, 4);
  return { size: [nx, ny, nz], runs: intsAt(at + HEADER_BYTES, length).slice() };
}
