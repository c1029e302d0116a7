// Where the viewer looks first at a step: at the stroke, or at the harm that the step did.
import { NearestVoxel } from '../../src/kernels/nearest.js';
import { boxAround, type Box } from '../../src/volume/box.js';
import { boxMask } from '../../src/volume/dense.js';
import { perAxis, voxelAt, type Voxel } from '../../src/volume/grid.js';
import { maskOfLabel } from '../../src/volume/label-masks.js';
import { intersect, subtract } from '../../src/volume/mask-algebra.js';
import { boundingBox, isEmpty, voxelsOf, type Mask } from '../../src/volume/mask.js';
import { inViewOrder, VIEW_AXES, viewsOf, type View } from '../../src/volume/view.js';
import { focusOf, middleVoxel, surroundings, type Scene } from '../page/scene.js';
import { frameOf, zoomOnto, type Zoom } from '../page/slice-frame.js';
import { crossingNear } from '../page/stroke-shapes.js';
import { masksByLabel, type CaseDetail } from './detail.js';
import { largestPart } from './largest-part.js';
import { differing, type Moment } from './moment.js';

export interface Opening {
  readonly large: View;
  readonly cursor: Voxel;
  readonly zoom: Zoom;
}

/** Harm is enlarged until it spans this share of the picture, */
const HARM_SHARE = 0.4;
/** but the picture keeps at least this many voxels across. */
const FEWEST_VOXELS = 24;
/** A smaller enlargement is not worth the loss of the surroundings. */
const LEAST_ZOOM = 1.3;

/** A voxel amid a mask's largest part; null for an empty mask. */
export const heartOf = (mask: Mask): Voxel | null => middleVoxel(largestPart(mask));

/** Among the ends and middles of the broken runs, the voxel farthest from the mask that it is missing from. */
export function worstHarmOf({ broken, after, label }: Moment, theCase: CaseDetail): Voxel | null {
  const { spacingMm, size } = theCase.grid;
  let [worst, worstSquared]: [Voxel | null, number] = [null, -1];
  for (const other of [masksByLabel(theCase, 'reference'), after].map((masks) => maskOfLabel(masks, label))) {
    const { runs } = subtract(broken, other);
    if (runs.length === 0) continue;
    const nearest = new NearestVoxel(other, spacingMm);
    for (let i = 0; i < runs.length; i += 2) {
      for (const offset of [(runs[i] + runs[i + 1]) >> 1, runs[i], runs[i + 1] - 1]) {
        const voxel = voxelAt(offset, size);
        const squared = isEmpty(other)
          ? Infinity
          : nearest.squaredFrom(voxel[0], voxel[1], voxel[2], Infinity, worstSquared);
        if (squared > worstSquared) [worst, worstSquared] = [voxel, squared];
      }
    }
  }
  return worst;
}

/** The zoom at which a box spans `share` of one view's picture. */
function zoomToFit(scene: Scene, view: View, { start, size }: Box, share: number): Zoom {
  const [[width, height], [uMm, vMm]] = [size, scene.grid.spacingMm].map((xyz) => inViewOrder(xyz, view));
  const sideMm = Math.max((width * uMm) / share, (height * vMm) / share, FEWEST_VOXELS * Math.min(uMm, vMm));
  const factor = Math.round((10 * frameOf(scene, view).sideMm) / sideMm) / 10;
  const middle = perAxis((axis) => start[axis] + (size[axis] - 1) / 2);
  return zoomOnto(scene, middle, factor < LEAST_ZOOM ? 1 : factor);
}

/** Enlarges the view whose slice through `cursor` has most of the harm around it. */
function onHarm(scene: Scene, harm: Mask, cursor: Voxel): Opening {
  const { grid } = scene;
  const near = voxelsOf(intersect(harm, boxMask(surroundings([boxAround([cursor])], grid), grid.size)));
  const [{ large, voxels }] = viewsOf(grid.size)
    .map((view) => ({
      large: view,
      voxels: near.filter((voxel) => voxel[VIEW_AXES[view][2]] === cursor[VIEW_AXES[view][2]]),
    }))
    .sort((a, b) => b.voxels.length - a.voxels.length);
  return { large, cursor, zoom: { ...zoomToFit(scene, large, boxAround(voxels), HARM_SHARE), only: large } };
}

/** Of two answers to one stroke, what the second broke and the first did not or, failing that, where they differ. */
function harmIn(moments: readonly Moment[], theCase: CaseDetail): { mask: Mask; voxel: Voxel | null } {
  const [first, second] = moments;
  const isSameQuestion = moments.length > 1 && first.before === second.before;
  const harmful = isSameQuestion ? { ...second, broken: subtract(second.broken, first.broken) } : first;
  if (!isSameQuestion || !isEmpty(harmful.broken))
    return { mask: harmful.broken, voxel: worstHarmOf(harmful, theCase) };
  const mask = differing(first.after, second.after, theCase);
  return { mask, voxel: heartOf(mask) };
}

/** On a whole scan, the picture is cut down to the label that is being corrected. */
function onStroke(scene: Scene, { labels }: CaseDetail): Opening {
  const { interaction, layers, grid } = scene;
  const own = layers.filter(({ style }) => style !== 'shade');
  const focus = focusOf({ ...scene, layers: own });
  const cursor = interaction ? crossingNear(interaction, focus) : focus;
  const large = interaction?.view ?? viewsOf(grid.size)[0];
  if (labels.length === 1) return { large, cursor, zoom: { factor: 1, about: cursor } };
  const boxes = [boxAround([cursor]), ...own.flatMap(({ mask }) => boundingBox(mask) ?? [])];
  const zooms = viewsOf(grid.size).map((view) => zoomToFit(scene, view, surroundings(boxes, grid), 1));
  return { large, cursor, zoom: zooms.sort((a, b) => a.factor - b.factor)[0] };
}

/** A step that did no harm opens on its stroke too. */
export function openingOf(
  moments: readonly Moment[],
  scene: Scene,
  theCase: CaseDetail,
  show: 'harm' | 'stroke',
): Opening {
  const harm = show === 'harm' ? harmIn(moments, theCase) : null;
  return harm?.voxel ? onHarm(scene, harm.mask, harm.voxel) : onStroke(scene, theCase);
}
