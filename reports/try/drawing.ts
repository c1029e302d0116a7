// From the path of a pointer to an interaction. The page shows it while it is drawn, and the server records the same.
import { range } from '../../src/base/collections.js';
import type { Interaction } from '../../src/editing/contract.js';
import { interactionOf } from '../../src/user/gestures/interaction.js';
import { boxAround, lastVoxel } from '../../src/volume/box.js';
import { perAxis, type Grid, type Voxel } from '../../src/volume/grid.js';
import { VIEW_AXES } from '../../src/volume/view.js';
import type { Drawn } from './messages.js';

/** A sketch is closed where it ends within this share of its own extent from its start. */
const CLOSING_SHARE = 0.15;
const LEAST_LOOP_VOXELS = 4;

const stepsBetween = (a: Voxel, b: Voxel): number => Math.max(...perAxis((axis) => Math.abs(a[axis] - b[axis])));

/** The path with straight lines in its gaps, so that each voxel touches the one before. */
const unbroken = (path: readonly Voxel[]): Voxel[] =>
  path.flatMap((to, index) => {
    if (index === 0) return [to];
    const from = path[index - 1];
    const count = stepsBetween(from, to);
    return range(count).map((step) =>
      perAxis((axis) => Math.round(from[axis] + ((to[axis] - from[axis]) * (step + 1)) / count)),
    );
  });

function strokeOf({ kind, path }: Drawn): { closed: boolean; voxels: Voxel[] } {
  const [first, last] = [path[0], path[path.length - 1]];
  if (kind === 'click') return { closed: false, voxels: [first] };
  if (kind === 'box' || kind === 'box3d') {
    const box = boxAround([first, last]);
    return { closed: false, voxels: [box.start, lastVoxel(box)] };
  }
  const extent = Math.max(...boxAround(path).size);
  const isLoop = extent >= LEAST_LOOP_VOXELS && stepsBetween(first, last) <= Math.max(1, CLOSING_SHARE * extent);
  if (kind === 'scribble' || (kind === 'sketch' && !isLoop)) return { closed: false, voxels: unbroken(path) };
  const loop = unbroken([...path, first]);
  return { closed: true, voxels: loop.length > 1 ? loop.slice(0, -1) : loop };
}

export function interactionDrawn(drawn: Drawn, grid: Grid): Interaction {
  const stroke = strokeOf(drawn);
  const view = drawn.kind === 'box3d' ? 'axial' : drawn.view;
  const { start, size } = boxAround(stroke.voxels);
  const across = VIEW_AXES[view][2];
  const aim = { kind: drawn.kind, intent: drawn.intent, view, slice: start[across] + (size[across] >> 1) };
  return interactionOf(aim, { strokes: [stroke], marks: [] }, grid);
}
