// The time of a step with an editor that does next to nothing, which is what hosting costs.
import { range } from '../src/base/collections.js';
import { median } from '../src/base/summary-statistics.js';
import type { Case } from '../src/cases/case.js';
import type { Interaction } from '../src/editing/contract.js';
import { createHost } from '../src/editing/create-host.js';
import { isFailure, type EditorLaunch } from '../src/editing/host.js';
import { openCase } from '../src/editing/open-case.js';
import { pointOf, voxelAt, type Grid, type Voxel } from '../src/volume/grid.js';
import { asOnlyLabel, ONLY_LABEL } from '../src/volume/label-masks.js';

const STEPS = 30;

type Scene = Pick<Case, 'grid' | 'reference'>;

/** SEGSIM_PYTHON names a Python with NumPy. */
export const python = (source: string): EditorLaunch => ({
  kind: 'exec',
  command: [process.env.SEGSIM_PYTHON ?? 'python3', '-c', source],
  cwd: '.',
});

const PENCIL = `
from segsim_editor import serve
def edit(mask, interaction, case):
    mask[interaction.drawn_zyx] = interaction.value
    return mask
serve(edit, name="pencil", accepts=["sketch"])`;

function erasing(voxel: Voxel, grid: Grid): Interaction {
  const strokes = [{ closed: false, voxels: [voxel], points_mm: [pointOf(voxel, grid)] }];
  return { kind: 'sketch', intent: 'remove', view: 'axial', axis: 2, slice: voxel[2], strokes, marks: [] };
}

/** The median ms of a step, from the request to the checked mask. Each step erases another voxel of the reference. */
export async function hostedStepMs(launch: EditorLaunch, { grid, reference }: Scene): Promise<number> {
  const host = createHost(launch, { editMs: 60_000, openMs: 60_000 });
  try {
    const session = await openCase(host, { name: 'bench', grid, image: null, initial: reference }, { seed: 0 });
    const timesMs = [];
    let masks = asOnlyLabel(reference);
    for (const step of range(STEPS)) {
      const run = 2 * Math.floor((step / STEPS) * (reference.runs.length / 2));
      const interaction = erasing(voxelAt(reference.runs[run], grid.size), grid);
      const edit = { step: step + 1, masks, label: ONLY_LABEL, interaction, undo: false };
      const edited = isFailure(session) ? session : await session.edit(edit);
      if (isFailure(edited)) throw new Error(`${edited.message}\n${host.takeLog()}`);
      timesMs.push(edited.editorMs);
      ({ masks } = edited);
    }
    return median(timesMs);
  } finally {
    await host.stop();
  }
}

/** The same for an editor that uses the Python helper. */
export const pythonStepMs = (scene: Scene): Promise<number> => hostedStepMs(python(PENCIL), scene);
