// How a user opens a trial: with one gesture on the whole object, or on each label's.
import type { Random } from '../base/random.js';
import type { Gesture } from '../editing/contract.js';
import type { Situation } from '../measures/assess.js';
import { wholeBox } from '../volume/box.js';
import { boundingBox, emptyMask, slab, voxelCount } from '../volume/mask.js';
import type { View } from '../volume/view.js';
import { canvasAround } from './canvas.js';
import { slicesByArea, usableViews } from './choose-slice.js';
import { box3d } from './gestures/box3d.js';
import { meantBy } from './gestures/index.js';
import { interactionOf } from './gestures/interaction.js';
import { drawnBy, type Hand } from './hand.js';
import { labelsBySize } from './labels.js';
import { errorInView } from './pieces.js';
import { planningPlayer } from './planned.js';
import { shortlist, type Weights } from './rating.js';
import type { Move, Player } from './user.js';

interface Opener {
  readonly hand: Hand;
  readonly views: readonly View[];
  readonly weights: Weights;
}

/** The gesture that adds the object to an empty mask, in the slice that an expert would choose for that. */
function onWholeObject(kind: Gesture, situation: Situation, user: Opener, random: Random): Move['interaction'] {
  const { grid, reference } = situation;
  if (kind === 'box3d') {
    return box3d({ box: boundingBox(reference) ?? wholeBox(grid.size), intent: 'add' }, user.hand, grid, random);
  }
  const inViews = usableViews(grid, user.views).map((view) => errorInView(reference, view));
  const [{ item: best }] = shortlist(slicesByArea(inViews, user.weights));
  const { view, slice } = best;
  // A box holds all of the object in its slice. The other gestures are drawn on its largest piece there.
  const inSlice = slab(inViews.filter((each) => each.view === view)[0].error, slice, slice);
  const piece = kind === 'box' ? { ...best, pixels: { ...best.pixels, ...inSlice } } : best;
  const aim = { kind, intent: 'add', view, slice } as const;
  const drawing = meantBy(user.hand, kind, canvasAround(piece, emptyMask(grid.size), grid.spacingMm), random);
  return interactionOf(aim, drawnBy(user.hand, drawing, aim, grid, random), grid);
}

export const openingMove = (interaction: Move['interaction'], { reference }: Situation, label?: number): Move => ({
  interaction,
  ...(label !== undefined && { label }),
  errorVoxels: voxelCount(reference),
  undo: false,
  reasons: { errors: [], slices: [] },
});

/** Opens with `kind`, and then leaves each move to the player that `after` gives for that number of steps. */
export function openingPlayer(kind: Gesture, user: Opener, random: Random, after: (steps: number) => Player): Player {
  let player: Player | undefined;
  return planningPlayer((whole) => {
    if (player) return [player(whole)].filter((move) => move !== null);
    const moves = labelsBySize(whole).map(({ label, situation }) =>
      openingMove(onWholeObject(kind, situation, user, random), situation, label),
    );
    player = after(moves.length);
    return moves;
  }, true);
}
