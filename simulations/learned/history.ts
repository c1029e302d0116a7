// The masks of every version on real scans, each with a verdict that a rule derives from the reference.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { range } from '../../src/base/collections.js';
import { seededRandom, type Random } from '../../src/base/random.js';
import type { Case } from '../../src/cases/case.js';
import { loadCase } from '../../src/cases/load.js';
import { writeVolume } from '../../src/formats/write.js';
import { measureMasks } from '../../src/measures/measure.js';
import type { MaskVerdict } from '../../src/oracles/learned/verdicts.js';
import { boxBetween, lastVoxel, wholeBox, type Box } from '../../src/volume/box.js';
import { perAxis, type Voxel } from '../../src/volume/grid.js';
import { boundingBox, type Mask } from '../../src/volume/mask.js';
import { segmentWithEachVersion } from './algorithm.js';

const PROMPTS_PER_SCAN = 12;
/** Each face of a prompt is off by up to this share of the object's extent. */
const SLOPPINESS = 0.1;
const LEAST_DICE = 0.7;
/** Of the diagonal of the reference's box. */
const MOST_HD95_SHARE = 0.15;

export interface Output {
  readonly patient: string;
  readonly case: string;
  readonly version: string;
  /** Relative to the folder of the experiment. */
  readonly mask: string;
  readonly verdict: MaskVerdict;
}

function ruleDerivedVerdict(mask: Mask, { reference, grid: { spacingMm } }: Case, extent: Box): MaskVerdict {
  const { dice, hd95 } = measureMasks(mask, reference, spacingMm, ['dice', 'hd95']);
  const diagonalMm = Math.hypot(...perAxis((axis) => extent.size[axis] * spacingMm[axis]));
  return (dice ?? 0) >= LEAST_DICE && (hd95 ?? Infinity) <= MOST_HD95_SHARE * diagonalMm ? 'correct' : 'incorrect';
}

function sloppyBox(box: Box, random: Random): Box {
  const moved = (corner: Voxel): Voxel =>
    perAxis((axis) => Math.round(corner[axis] + random.uniform(-SLOPPINESS, SLOPPINESS) * box.size[axis]));
  return boxBetween(moved(box.start), moved(lastVoxel(box)));
}

function* outputsOf(scan: Case, out: string): Generator<Output> {
  const { name, image, grid, reference } = scan;
  if (!image) return;
  const extent = boundingBox(reference) ?? wholeBox(grid.size);
  // Names that differ only in a last letter, such as 0003a and 0003b, are objects of one patient.
  const patient = name.replace(/(?<=\d)[a-z]$/, '');
  for (const prompt of range(PROMPTS_PER_SCAN)) {
    const box = sloppyBox(extent, seededRandom('prompt', name, prompt));
    for (const [version, mask] of segmentWithEachVersion(image, grid, box)) {
      const file = `masks/${name}/${prompt}-${version}.nii.gz`;
      writeVolume(join(out, file), mask, grid);
      yield {
        patient,
        case: `${name}/${prompt}`,
        version,
        mask: file,
        verdict: ruleDerivedVerdict(mask, scan, extent),
      };
    }
  }
}

/** Segments each case of a folder that has an image, and writes the masks under `out`. */
export async function writeHistory(casesFolder: string, out: string): Promise<Output[]> {
  const outputs: Output[] = [];
  for (const name of readdirSync(casesFolder).sort()) {
    const [image, reference] = ['image', 'reference'].map((role) => resolve(casesFolder, name, `${role}.nii.gz`));
    if (!existsSync(image)) continue;
    console.error(`segmenting ${name}`);
    outputs.push(...outputsOf(await loadCase({ name, image, reference }, { warn: console.error }), out));
  }
  return outputs;
}
