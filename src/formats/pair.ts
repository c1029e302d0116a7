// Analyze and NIfTI pairs: a header in NAME.hdr and voxels in NAME.img, each of which may be gzipped.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { onFile } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { ENDINGS } from './endings.js';

export interface Pair {
  readonly header: string;
  readonly voxels: string;
}

/** The pair of which a file is either half. */
export function pairOfFile(file: string): Pair {
  const [folder, own] = [dirname(file), basename(file)];
  const stem = own.replace(ENDINGS.pair, '');
  const names = [own, ...onFile(folder, () => readdirSync(folder)).sort()];
  const half = (ending: string): string => {
    const isIt = (name: string): boolean =>
      name.startsWith(stem) && [ending, `${ending}.gz`].includes(name.slice(stem.length).toLowerCase());
    const found = names.find(isIt);
    if (found) return found === own ? file : join(folder, found);
    const problem = `this is half of an Analyze or NIfTI pair, and ${stem}${ending} is missing`;
    throw new InputError({ file, problem, remedy: 'Keep the two files together, under one name.' });
  };
  return { header: half('.hdr'), voxels: half('.img') };
}
