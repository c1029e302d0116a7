import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { split } from 'shlex';
import { writeVolume } from '../../src/formats/write.js';
import { plainGrid } from '../../src/volume/grid.js';
import { moveMask } from '../../src/volume/move.js';
import { reordered } from '../../src/volume/orientation.js';
import { testSuite } from '../../src/workflows/test.js';
import { ROOT, scratch, segsim } from '../support/cli.js';
import { maskWhere } from '../support/shapes.js';

export const GRID = plainGrid([34, 30, 26], [1, 0.8, 1.25]);
/** The files' axes are in another order than the patient's, and one runs backwards. */
export const FILE_GRID = reordered(GRID, [2, 0, 1], [false, true, false]);

const ball = (centre: number[], radius: number) =>
  maskWhere(GRID.size, (voxel) => Math.hypot(...voxel.map((at, axis) => at - centre[axis])) <= radius);

/** `slice-only` with a fault, which its option `fault` names. */
const editorText = (fault: string) => `
  import inner from '${pathToFileURL(join(ROOT, 'dist/editors/slice-only.js'))}';
  export default { name: 'tool', accepts: ['sketch'], options: { fault: '${fault}' }, open(opened) {
    const [session, seen, { fault }] = [inner.open(opened), [], opened.options];
    const [nx, ny] = opened.size;
    return { edit(mask, interaction, context) {
      const { step } = context;
      seen.push(step);
      if (fault === 'none' || fault === 'blob') console.log('editing in', process.cwd());
      if (fault === 'dead' || (fault === 'crash' && step === 4)) throw new Error('no entry in ' + process.cwd() + '/table.bin');
      if (fault === 'hang' && step === 4) for (;;);
      if (fault === 'empty' && step === 4) return mask.fill(0);
      const { start, size, data } = session.edit(mask, interaction, context);
      data?.forEach((value, i) => {
        const [x, y, z] = [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / size[0] / size[1])];
        mask[start[0] + x + nx * (start[1] + y + ny * (start[2] + z))] = value;
      });
      if (fault === 'blob' && step === 4) mask[0] = 1;
      if (fault === 'memory' && step === 6 && seen.includes(2) && seen.includes(5)) mask[0] = 1;
      if (fault === 'noisy') for (const [x, y, z] of interaction.strokes[0].voxels) if (Math.random() < 0.2) mask[x + nx * (y + ny * z)] ^= 1;
      return mask;
    } };
  } };`;

export const SUITE = `
cases: [{ reference: 'data/{case}/reference.nii.gz', initial: 'data/{case}/initial.nii.gz' }]
editors: [./tool.mjs]
steps: 6
`;

export const setFault = (folder: string, fault: string) => writeFileSync(join(folder, 'tool.mjs'), editorText(fault));

export function addCase(folder: string, name: string, shift = 2) {
  const masks = { reference: ball([20, 18, 15], 7), initial: ball([20 + shift, 18, 15], 7) };
  for (const [role, mask] of Object.entries(masks)) {
    writeVolume(join(folder, 'data', name, `${role}.nii.gz`), moveMask(mask, GRID, FILE_GRID), FILE_GRID);
  }
}

/** A repository with a suite, a sound editor, and the cases `a` and `b c`. */
export function repository() {
  const folder = scratch();
  addCase(folder, 'a');
  addCase(folder, 'b c', 3);
  setFault(folder, 'none');
  writeFileSync(join(folder, 'suite.yaml'), SUITE);
  return folder;
}

/** Runs a command as the gate printed it, and gives its JSON too. */
export function typed(command: string, cwd: string) {
  const done = segsim([...split(command).slice(1), '--json'], { cwd });
  return { ...done, result: JSON.parse(done.stdout || 'null') };
}

export const optionsIn = (folder: string, more = {}) => ({
  suite: join(folder, 'suite.yaml'),
  baseline: join(folder, 'baseline'),
  out: scratch(),
  jobs: 1,
  images: false,
  ...more,
});
export const gate = (folder: string, more = {}) => testSuite(optionsIn(folder, more));

export const contentsOf = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name))]),
  );
