// Time and peak memory of 20 steps on 100 labels together, on a CT of 512×512×1000 voxels.
// Usage: node dist/bench/whole-scan.js FOLDER [EDITOR…]. The scan is made in FOLDER, and used again from there.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../src/base/collections.js';
import { seededRandom } from '../src/base/random.js';
import { textTable } from '../src/base/text-table.js';
import { ellipsoid, maskOfSolids, type Solid } from '../src/cases/phantom/solids.js';
import { paint } from '../src/formats/label-array.js';
import { writeVolume } from '../src/formats/write.js';
import { perAxis, plainGrid, voxelsIn } from '../src/volume/grid.js';
import { runCommand } from './timing.js';

const GRID = plainGrid([512, 512, 1000], [0.8, 0.8, 1]);
/** The organs stand in rows of this many along each axis, and the larger ones touch. */
const ORGANS = [5, 5, 4] as const;

/** An organ's solids: as they are, or a little displaced and with a leak. */
function organ(index: number, isFlawed: boolean): Solid[] {
  const random = seededRandom('organ', index);
  const place = [
    index % ORGANS[0],
    Math.floor(index / ORGANS[0]) % ORGANS[1],
    Math.floor(index / (ORGANS[0] * ORGANS[1])),
  ];
  const cellMm = perAxis((axis) => (0.8 * GRID.size[axis] * GRID.spacingMm[axis]) / ORGANS[axis]);
  const centre = perAxis((axis) => (place[axis] + 1) * cellMm[axis]);
  const radii = perAxis((axis) => cellMm[axis] * random.uniform(0.2, 0.6));
  if (!isFlawed) return [ellipsoid(centre, radii)];
  const leak = ellipsoid([centre[0] + radii[0], centre[1], centre[2]], [10, 10, 14]);
  return [
    ellipsoid(
      perAxis((axis) => centre[axis] + random.uniform(-1.5, 1.5)),
      radii,
    ),
    leak,
  ];
}

function writeScan(folder: string): void {
  const { size } = GRID;
  const [initial, reference] = [true, false].map((isFlawed) => {
    const data = new Uint8Array(voxelsIn(size));
    for (const index of range(voxelsIn(ORGANS))) paint(data, maskOfSolids(organ(index, isFlawed), GRID), index + 1);
    return data;
  });
  const random = seededRandom('grain');
  const grain = Int16Array.from(range(100_003), () => random.integer(-20, 20));
  const ct = new Int16Array(reference.length);
  for (let at = 0; at < ct.length; at++) ct[at] = 40 * (reference[at] % 7) + grain[at % grain.length];
  for (const [name, data] of Object.entries({ initial, reference, ct })) {
    writeVolume(join(folder, `${name}.nii.gz`), { size, data }, GRID);
  }
}

const [folder, ...editors] = process.argv.slice(2);
const suite = join(folder, 'suite.yaml');
if (!existsSync(suite)) {
  writeScan(folder);
  writeFileSync(
    suite,
    'cases: { reference: reference.nii.gz, initial: initial.nii.gz, image: ct.nii.gz, together: true }\n',
  );
}
const rows = (editors.length > 0 ? editors : ['slice-only', 'variational']).flatMap((editor) =>
  ['volume', 'distance'].map((user) => {
    const { seconds, peakMb, stepsMs } = runCommand(suite, ['--editor', editor, '--user', user]);
    return [editor, user, `${stepsMs.length}`, seconds.toFixed(1), peakMb.toFixed(0)];
  }),
);
console.log(textTable(['editor', 'user', 'steps', 'seconds', 'peak MB'], rows, 2));
