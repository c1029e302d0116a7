// The rules of the CVPR 2025 challenge on interactive 3D segmentation. docs/users.md lists the differences.
import { mersenne } from 'pure-rand';
import { range } from '../base/collections.js';
import type { Random } from '../base/random.js';
import { runsByLabel } from '../kernels/components.js';
import { cornerLabels } from '../kernels/corner-components.js';
import { squaredDistanceTransform } from '../kernels/distance-transform.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { Situation } from '../measures/assess.js';
import { growBox, wholeBox, type Box } from '../volume/box.js';
import { toDense } from '../volume/dense.js';
import { offsetOf, perAxis, voxelAt, type Voxel } from '../volume/grid.js';
import { difference } from '../volume/mask-algebra.js';
import { boundingBox, hasOffset, isEmpty, slab, type Mask } from '../volume/mask.js';
import { VIEW_AXES } from '../volume/view.js';
import { usableViews } from './choose-slice.js';
import type { UserParts } from './compose.js';
import { box3d } from './gestures/box3d.js';
import { interactionOf } from './gestures/interaction.js';
import { drawnBy } from './hand.js';
import { labelsBySize } from './labels.js';
import { openingMove } from './opening.js';
import { planningPlayer } from './planned.js';
import type { Move, User } from './user.js';

/** The challenge seeds NumPy with this before every click. */
const TIE_SEED = 42;
/** A box is widened by up to this many pixels for every `SHIFT_SCALE` pixels of the slice. */
const MAX_BOX_SHIFT = 5;
const SHIFT_SCALE = 256;
/** The challenge's figures are those of the box round and of five rounds of clicks. */
export const CHALLENGE_CLICK_ROUNDS = 5;

/** What NumPy's `random.choice(count)` gives first: the Mersenne Twister's low bits, drawn until they fit. */
function tieBreak(count: number): number {
  if (count === 1) return 0;
  const source = mersenne(TIE_SEED);
  const lowBits = 2 ** (32 - Math.clz32(count - 1)) - 1;
  for (;;) {
    const drawn = source.unsafeNext() & lowBits;
    if (drawn < count) return drawn;
  }
}

/** The voxel farthest from the outside, counted in voxels and not in mm. Off the grid is outside. */
function centreOf(region: Mask): Voxel {
  const box = growBox(boundingBox(region) ?? wholeBox(region.size), [1, 1, 1]);
  const outside = toDense(region, box);
  for (let offset = 0; offset < outside.length; offset++) outside[offset] ^= 1;
  const squared = squaredDistanceTransform(outside, box.size, [1, 1, 1]);
  let deepest = [0];
  for (let offset = 1; offset < squared.length; offset++) {
    if (squared[offset] > squared[deepest[0]]) deepest = [offset];
    else if (squared[offset] === squared[deepest[0]] && squared[offset] > 0) deepest.push(offset);
  }
  const inBox = voxelAt(deepest[tieBreak(deepest.length)], box.size);
  return perAxis((axis) => box.start[axis] + inBox[axis]);
}

type Challenger = Pick<UserParts, 'hand' | 'views' | 'first'>;

/** A click at the centre of a label's largest wrong region, in which missing and excess parts may join. */
function clickOn({ grid, mask, reference }: Situation, { hand, views }: Challenger, random: Random): Move | null {
  const wrong = difference(mask, reference);
  if (isEmpty(wrong)) return null;
  const regions = cornerLabels(wrong);
  const voxels = regions.voxels.reduce((a, b) => Math.max(a, b));
  const centre = centreOf({ size: wrong.size, runs: runsByLabel(wrong, regions)(regions.voxels.indexOf(voxels)) });
  const intent = hasOffset(reference, offsetOf(centre, grid.size)) ? 'add' : 'remove';
  const [view] = usableViews(grid, views);
  const aim = { kind: 'click', intent, view, slice: centre[VIEW_AXES[view][2]] } as const;
  const drawing = drawnBy(hand, { strokes: [{ closed: false, voxels: [centre] }], marks: [] }, aim, grid, random);
  const reasons = { errors: [{ intent, voxels, rating: voxels }], slices: [] } as const;
  return { interaction: interactionOf(aim, drawing, grid), errorVoxels: voxels, undo: false, reasons };
}

/** A box from the first to the last occupied slice. Its sides are those of the middle occupied slice, a little widened. */
function boxOn({ grid, reference }: Situation, { hand }: Challenger, random: Random): Move['interaction'] {
  const occupied = range(grid.size[2]).filter((z) => !isEmpty(slab(reference, z, z)));
  const slice = occupied[occupied.length >> 1];
  const shift = random.integer(0, MAX_BOX_SHIFT);
  const margin = perAxis((axis) => (axis === 2 ? 0 : Math.floor((shift * grid.size[axis]) / SHIFT_SCALE)));
  const { start, size } = growBox(boundingBox(slab(reference, slice, slice)) ?? wholeBox(grid.size), margin, grid.size);
  const [first, last] = [occupied[0], occupied[occupied.length - 1]];
  const box: Box = { start: [start[0], start[1], first], size: [size[0], size[1], last - first + 1] };
  return box3d({ box, intent: 'add', slice }, hand, grid, random);
}

function clickRound(whole: CaseSituation, user: Challenger, random: Random): Move[] {
  return labelsBySize(whole).flatMap(({ label, situation }) => {
    const move = clickOn(situation, user, random);
    return move ? { ...move, ...(label !== undefined && { label }) } : [];
  });
}

const asRound = (moves: readonly Move[], number: number): Move[] =>
  moves.map((move, i) => ({
    ...move,
    interaction: { ...move.interaction, round: { number, last: i === moves.length - 1 } },
  }));

/**
 * Clicks again and again, on the same spot if need be. With `first` or with labels together it goes by the challenge's
 * rounds: round 0 has a box for each label, and each later round a click for each, all chosen from the same mask.
 */
export function challengeUser(user: Challenger): User {
  return {
    gestures: ['click'],
    first: user.first,
    isChallenge: true,
    start({ random }) {
      let round = user.first ? 0 : 1;
      return planningPlayer((whole) => {
        if (!user.first && !whole.labels) return clickRound(whole, user, random);
        const boxes = (): Move[] =>
          labelsBySize(whole).map(({ label, situation }) =>
            openingMove(boxOn(situation, user, random), situation, label),
          );
        return asRound(round === 0 ? boxes() : clickRound(whole, user, random), round++);
      }, Boolean(user.first));
    },
  };
}
