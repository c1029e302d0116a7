// A box in 3D, which is drawn tightly round an object or an error.
import { boxAround, growBox, offsetOf, type Box } from 'segsim/editor';
import { cutOut } from '../shared/patch.js';
import { LIKELY, type Change } from './change.js';
import { interpolator, latticeOn, perAxis, type Lattice } from './lattice.js';
import { cellsAt, doneCells, intensitiesOn, type Scene } from './region.js';
import { resemblance, withEvidence } from './resemblance.js';
import { CHANGE, edgeWeights, FREE, KEEP, walk } from './walk.js';

/** The surroundings that show what is to stay, as a share of the box's sides. */
const MARGIN = 0.12;
/** Places in the box, as multiples of the way from its middle to the ellipsoid that touches its sides. */
const RADIUS = { middle: 0.6, edge: 0.95, corner: 1.35 };
/** How fast the odds fall with that radius, in natural logarithms. */
const STEEPNESS = 4;
/** An empty mask gives no seeds for the change, so the prior weighs more than for the other gestures. */
const PRIOR_FACTOR = 3;
/** Where more than this share of the middle has the intended value already, the box is round a rind or a ring. */
const RIND_SHARE = 0.5;

/** Each cell's radius; Infinity outside the box. */
function radiiOf({ box: around, layers, size, cells }: Lattice, box: Box): Float64Array {
  const [xs, ys, zs] = layers.map((layerOf, axis) => {
    const [half, first] = [box.size[axis] / 2, box.start[axis] - around.start[axis]];
    const [sums, counts] = [new Float64Array(size[axis]), new Int32Array(size[axis])];
    layerOf.forEach((layer, at) => {
      sums[layer] += (at + 0.5 - first - half) / half;
      counts[layer]++;
    });
    return sums.map((sum, layer) => (Math.abs(sum) < counts[layer] ? sum / counts[layer] : Infinity));
  });
  return Float64Array.from({ length: cells }, (_, cell) =>
    Math.hypot(
      xs[cell % size[0]],
      ys[Math.floor(cell / size[0]) % size[1]],
      zs[Math.floor(cell / (size[0] * size[1]))],
    ),
  );
}

/** Each cell's chance of changing. With `keepsMiddle`, the box is taken to be round a rind whose middle is right. */
function chancesIn(box: Box, lattice: Lattice, scene: Scene, keepsMiddle: boolean): Float64Array {
  const [radii, done, spared] = [radiiOf(lattice, box), doneCells(lattice, scene), cellsAt(scene.spared, lattice)];
  const isMiddle = (cell: number): boolean => radii[cell] <= RADIUS.middle;
  const seeds = done.map((isDone, cell) => {
    if (radii[cell] === Infinity) return KEEP;
    return isDone ? CHANGE : spared[cell] || (keepsMiddle && isMiddle(cell)) ? KEEP : FREE;
  });
  const intensities = intensitiesOn(lattice, scene);
  const middle = done.filter((_, cell) => isMiddle(cell));
  const isRind = keepsMiddle || middle.reduce((sum, isDone) => sum + isDone, 0) > RIND_SHARE * middle.length;
  const byLook = resemblance(
    intensities,
    (cell) => (isRind ? seeds[cell] === CHANGE : isMiddle(cell) && !done[cell]),
    (cell) => !done[cell] && (keepsMiddle ? isMiddle(cell) : radii[cell] > RADIUS.corner),
  );
  const oddsByPlace = (cell: number): number => (keepsMiddle ? 1 : Math.exp(STEEPNESS * (RADIUS.edge - radii[cell])));
  const chances = byLook.map((chance, cell) => withEvidence(chance, oddsByPlace(cell), 1));
  const halfMm = Math.cbrt(box.size.reduce((product, length, axis) => product * length * scene.spacing[axis], 1)) / 2;
  const prior = { chances, weight: (PRIOR_FACTOR * scene.prior) / halfMm ** 2 };
  return walk(lattice, edgeWeights(lattice, intensities, scene.beta), seeds, prior);
}

/** Nothing outside the box changes. */
export function changeInBox(scene: Scene, keepsMiddle = false): Change {
  const { mask, size, spacing, interaction } = scene;
  const box = boxAround(interaction.strokes.flatMap(({ voxels }) => voxels));
  const around = growBox(
    box,
    perAxis((axis) => Math.ceil(MARGIN * box.size[axis])),
    size,
  );
  const lattice = latticeOn(around, spacing);
  const chanceAt = interpolator(lattice, chancesIn(box, lattice, scene, keepsMiddle));
  const [patch, wanted] = [cutOut(mask, size, box), interaction.intent === 'add' ? 1 : 0];
  const [x0, y0, z0] = perAxis((axis) => box.start[axis] - around.start[axis]);
  let voxels = 0;
  for (let z = 0; z < box.size[2]; z++) {
    for (let y = 0; y < box.size[1]; y++) {
      for (let x = 0, at = offsetOf([0, y, z], box.size); x < box.size[0]; x++, at++) {
        if (patch.data[at] === wanted || chanceAt(x0 + x, y0 + y, z0 + z) <= LIKELY) continue;
        patch.data[at] = wanted;
        voxels++;
      }
    }
  }
  return { patch, voxels };
}
