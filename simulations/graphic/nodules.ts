// The segmentation paper's study on lung nodules that several readers outlined. As there, the outputs are judged
// against the first reader and then against the second, and the oracle's verdicts are held against those of overlap.
// Usage: node dist/simulations/graphic/nodules.js CASES OUT
// CASES has a folder for each case. Those count that hold image, initial, reference and rater2.nii.gz, rater3 and so on.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../../src/base/collections.js';
import { largest } from '../../src/base/summary-statistics.js';
import { percent, textTable } from '../../src/base/text-table.js';
import type { Case } from '../../src/cases/case.js';
import { loadCase } from '../../src/cases/load.js';
import { warn } from '../../src/cli/output.js';
import { writeVolume } from '../../src/formats/write.js';
import { components } from '../../src/kernels/components.js';
import type { SystemGrade } from '../../src/oracles/graphic/grades-schema.js';
import { cropped } from '../../src/oracles/graphic/region.js';
import { growBox, wholeBox } from '../../src/volume/box.js';
import { boxMask, fromDense } from '../../src/volume/dense.js';
import { plainGrid, type Grid } from '../../src/volume/grid.js';
import { intersect } from '../../src/volume/mask-algebra.js';
import { boundingBox, emptyMask, isEmpty, slab, type Mask } from '../../src/volume/mask.js';
import { grade } from '../../src/workflows/grade.js';
import { SEGMENTATION_FEATURES, SIMILARITIES, writeOracle } from './files.js';

const NODULE_HU = -600;
const SYSTEMS = ['initial', 'threshold'];

/** A simple program: the largest piece of dense tissue in a box around the nodule. */
function thresholded({ image, reference, grid: { size } }: Case): Mask {
  const dense = fromDense(
    Uint8Array.from(image?.data ?? [], (hu) => Number(hu > NODULE_HU)),
    size,
  );
  const box = growBox(boundingBox(reference) ?? wholeBox(size), [2, 2, 1], size);
  return components(intersect(dense, boxMask(box, size))).sort((a, b) => b.voxels - a.voxels)[0] ?? emptyMask(size);
}

/** Writes a case as a volume, and as the axial slices in which every reader drew. */
function writeCase(out: string, name: string, grid: Grid, readers: readonly Mask[], outputs: readonly Mask[]): void {
  const [nx, ny, nz] = grid.size;
  const slices = range(nz).filter((z) => readers.every((mask) => !isEmpty(slab(mask, z, z))));
  const folders = [...readers.map((_, reader) => `readers/${reader + 1}`), ...SYSTEMS];
  for (const [i, mask] of [...readers, ...outputs].entries()) {
    writeVolume(join(out, 'volumes', folders[i], `${name}.nii.gz`), mask, grid);
    for (const z of slices) {
      const slice = cropped(mask, { start: [0, 0, z], size: [nx, ny, 1] });
      writeVolume(join(out, 'slices', folders[i], `${name}-${z}.nii.gz`), slice, plainGrid(slice.size, grid.spacingMm));
    }
  }
}

async function writeCases(cases: string, out: string): Promise<void> {
  for (const name of readdirSync(cases).filter((entry) => existsSync(join(cases, entry, 'rater2.nii.gz')))) {
    const path = (file: string): string => join(cases, name, file);
    const files = ['reference.nii.gz', ...readdirSync(path('.')).filter((file) => /^rater\d\.nii\.gz$/.test(file))];
    const source = { name, image: path('image.nii.gz'), initial: path('initial.nii.gz') };
    const read = await Promise.all(files.map((file) => loadCase({ ...source, reference: path(file) }, { warn })));
    const readers = read.map(({ reference }) => reference);
    writeCase(out, name, read[0].grid, readers, [read[0].initial, thresholded(read[0])]);
  }
}

function comparison({ name, criteria, cases }: SystemGrade): string[] {
  const [oracle, overlap] = [criteria[0], criteria[criteria.length - 1]].map(({ sweep = [] }) => sweep);
  const disagreeing = cases.filter(({ pass, checks }) => pass !== checks[checks.length - 1].pass);
  return [
    name,
    String(cases.length),
    ...[oracle[0], overlap[0], oracle[oracle.length - 1], overlap[overlap.length - 1]].map(percent),
    percent(largest(oracle.map((rate, step) => Math.abs(rate - overlap[step])))),
    String(disagreeing.filter(({ pass }) => !pass).length),
    String(disagreeing.filter(({ pass }) => pass).length),
  ];
}

const [cases, out = 'nodule-study'] = process.argv.slice(2);
await writeCases(cases, out);
const rows: string[][] = [];
for (const form of ['volumes', 'slices']) {
  for (const reader of ['1', '2']) {
    for (const similarity of SIMILARITIES) {
      const { systems } = await grade({
        outputs: SYSTEMS.map((system) => join(out, form, system)),
        references: join(out, form, 'readers', reader),
        raters: [join(out, form, 'readers')],
        oracle: writeOracle(out, similarity, SEGMENTATION_FEATURES),
        sweep: true,
        out: join(out, `${form}-reader${reader}-${similarity.toLowerCase()}.html`),
        warn,
      });
      rows.push(...systems.map((system) => [form, reader, similarity, ...comparison(system)]));
    }
  }
}
const header = [
  'form',
  'reader',
  'similarity',
  'system',
  'cases',
  'oracle α=1',
  'overlap α=1',
  'oracle α=2',
  'overlap α=2',
];
console.log(textTable([...header, 'widest gap', 'only oracle fails', 'only overlap fails'], rows, 4));
console.log(`\nThe pages with the sweeps over α are in ${out}.`);
