// The real cases from which suites are drawn, in the part that the rules were set on and the part that is reported.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../../src/base/collections.js';
import type { FileSource } from '../../src/cases/source.js';
import { casesOfHalf, HALVES, type Half } from '../planted/suites.js';

export type Pool = Record<Half, FileSource[]>;

const FLAWS_PER_SCAN = { tuning: 3, 'held-out': 5 };

const filesIn = (folder: string, name: string): FileSource => ({
  name,
  reference: join(folder, name, 'reference.nii.gz'),
});

/** Real models' predictions. Every fourth, in the order of their names, is for tuning. */
export function predictions(data: string, { fromEmpty = false } = {}): Pool {
  const folder = join(data, 'predicted');
  const all = readdirSync(folder)
    .sort()
    .map((name) => ({
      ...filesIn(folder, name),
      ...(!fromEmpty && { initial: join(folder, name, 'initial.nii.gz') }),
    }));
  return { tuning: all.filter((_, index) => index % 4 === 1), 'held-out': all.filter((_, index) => index % 4 !== 1) };
}

/** The scans that have an image, each with several sets of generated flaws. A patient is in one part only. */
export function flawedScans(data: string): Pool {
  const folder = join(data, 'cases');
  const imageOf = (name: string): string => join(folder, name, 'image.nii.gz');
  const sourcesOf = (half: Half): FileSource[] =>
    casesOfHalf(readdirSync(folder).sort(), half)
      .filter((name) => existsSync(imageOf(name)))
      .flatMap((name) =>
        range(FLAWS_PER_SCAN[half]).map((seed) => {
          return { ...filesIn(folder, name), name: `${name}+${seed}`, image: imageOf(name), flaws: { seed } };
        }),
      );
  return Object.fromEntries(HALVES.map((half) => [half, sourcesOf(half)])) as Pool;
}
