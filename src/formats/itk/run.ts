// Runs one of ITK's readers.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { onFile } from '../../base/files.js';
import { packageFile } from '../../base/package.js';
import type { VoxelArray } from '../../volume/image.js';
import type { VoxelType } from '../stored-voxels.js';

export interface ItkJob {
  readonly reader: 'dicom' | 'gipl' | 'mgh' | 'minc' | 'analyze' | 'tiff';
  readonly file: string;
  readonly headerOnly?: boolean;
}

/** The fields of itk-wasm's image that we use. Lists have an entry for each of its axes. */
export interface ItkImage {
  readonly imageType: { readonly componentType: VoxelType; readonly components: number };
  readonly size: readonly number[];
  readonly spacing: readonly number[];
  readonly origin: readonly number[];
  /** Row by row, with an axis in each column. */
  readonly direction: Float64Array;
  readonly data: VoxelArray | BigInt64Array | BigUint64Array;
  readonly metadata: Iterable<readonly [string, unknown]>;
}

const TIME_LIMIT_MS = 120_000;

/** ITK prints, sets the exit code and never frees its memory, so it gets a thread that ends with its job. */
export async function readWithItk(job: ItkJob): Promise<ItkImage | undefined> {
  const script = packageFile('dist/src/formats/itk/thread.js');
  const thread = new Worker(script, { workerData: job, stdout: true, stderr: true, execArgv: [] });
  const timer = setTimeout(() => void thread.terminate(), TIME_LIMIT_MS);
  const image = await new Promise<ItkImage | undefined>((resolve, reject) => {
    thread.once('message', resolve).once('error', reject);
    thread.once('exit', () => resolve(undefined));
  }).finally(() => clearTimeout(timer));
  await thread.terminate();
  return image;
}

/** Gives `work` a temporary folder that only this user can read, and deletes it afterwards. */
export async function inPrivateFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = onFile(tmpdir(), () => mkdtempSync(join(tmpdir(), 'segsim-pixels-')));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
