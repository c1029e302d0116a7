// What the text headers of NRRD and MetaImage have in common.
import { dirname, resolve } from 'node:path';
import { existsSync, readFileSync } from 'node:fs';
import { onFile } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { byteCount, fileSize, firstBytes, piecesOfValues, storedPieces, unpackedSize } from './stored-voxels.js';
import type { Layout } from './stored-voxels.js';
import { damaged, unsupported, type VoxelFile } from './volume-file.js';

const MAX_HEADER_BYTES = 2 ** 20;
const MAX_TEXT_VOXEL_BYTES = 2 ** 26;

/** The lines at a file's start, each with the offset of the byte after it. */
export function* headerLines(file: string): Generator<{ text: string; end: number }> {
  const head = firstBytes(file, MAX_HEADER_BYTES);
  for (let start = 0; start < head.length;) {
    const end = head.indexOf('\n', start) + 1 || head.length;
    if (end === MAX_HEADER_BYTES) throw damaged(file, 'its header does not end within the limit of 1 MB');
    yield { text: head.toString('utf8', start, end).trim(), end };
    start = end;
  }
}

export const numbersIn = (text = ''): number[] =>
  text
    .split(/[\s,()]+/)
    .filter(Boolean)
    .map(Number);

/**
 * The files that a header names for its voxels: one, a LIST, or a pattern such as `slice%03d.raw 1 40 1`. One that is
 * missing is also looked for with `ending` added.
 */
export function dataFilesOf(file: string, value: string, listed: readonly string[], ending = ''): string[] {
  const pattern = /^(.*)%(0?)(\d?)[diu](.*?)\s+(\d+)\s+(\d+)\s+(-?\d+)/.exec(value);
  let names = /^LIST(\s|$)/.test(value) ? listed : [value];
  if (pattern) {
    const [, before, zero, width, after, first, last, step] = pattern;
    const length = Math.floor((+last - +first) / +step) + 1;
    const numbered = (i: number): string => `${+first + i * +step}`.padStart(+width, zero || ' ');
    names = length <= 2 ** 16 ? Array.from({ length }, (_, i) => before + numbered(i) + after) : [];
  }
  if (names.length === 0 || names.some((name) => !/^\P{Cc}+$/u.test(name)))
    throw damaged(file, 'its header names no data file');
  const paths = names
    .map((name) => resolve(dirname(file), name))
    .map((path) => (!existsSync(path) && existsSync(path + ending) ? path + ending : path));
  const absent = paths.find((path) => !existsSync(path));
  if (absent === undefined) return paths;
  const remedy = 'Keep the two together, and correct the name in the header if the data file was renamed.';
  throw new InputError({ file, problem: `its data file ${absent} is missing`, remedy });
}

export interface Storage {
  readonly files: readonly string[];
  readonly encoding: 'raw' | 'deflated' | 'text';
  /** Where the data of a file starts. */
  startOf(file: string): number;
  /** Bytes to pass over from there, after unpacking; −1 where the voxels are the file's last bytes. */
  readonly skip: number;
}

export function piecesIn({ files, encoding, startOf, skip }: Storage, layout: Layout): VoxelFile['pieces'] {
  if (encoding === 'text') return () => piecesOfValues(textValues(files, startOf, layout), 0, layout);
  const stretches = files.map((file) => {
    const [start, compressed] = [startOf(file), encoding === 'deflated'];
    if (skip !== -1) return { file, start, compressed, skip };
    const length = compressed ? unpackedSize(file) : fileSize(file) - start;
    return { file, start, compressed, skip: Math.max(length - byteCount(layout) / files.length, 0) };
  });
  return storedPieces(stretches, layout);
}

function textValues(files: readonly string[], startOf: Storage['startOf'], layout: Layout): Float64Array {
  if (files.reduce((bytes, file) => bytes + fileSize(file), 0) > MAX_TEXT_VOXEL_BYTES) {
    throw unsupported(files[0], 'it holds more than 64 MB of voxels as text');
  }
  const values = files.flatMap((file) =>
    numbersIn(onFile(file, () => readFileSync(file)).toString('latin1', startOf(file))),
  );
  const count = byteCount({ ...layout, type: 'uint8' });
  if (values.length !== count || values.some(Number.isNaN)) throw damaged(files[0], `its text is not ${count} numbers`);
  return Float64Array.from(values);
}
