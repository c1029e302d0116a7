// Two stand-ins for a strong model. They see the reference, and err at random, in another way after each training.
import { range } from '../../src/base/collections.js';
import { seededRandom } from '../../src/base/random.js';
import { moved, randomDirection } from '../../src/cases/phantom/solids.js';
import { boundary } from '../../src/kernels/boundary.js';
import { voxelAt } from '../../src/volume/grid.js';
import { intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { emptyMask, type Mask } from '../../src/volume/mask.js';
import { ball, chanceOf, clickOf, placeMm, radiusMmOf, type Tool } from './tool.js';

export interface Skill {
  /** How far a click mends errors, and how large its own errors are, in radii of the object. */
  readonly reach?: number;
  readonly error?: number;
  /** It does not know whether a click is to add or to remove, and guesses. */
  readonly losesIntent?: boolean;
  /** It heeds only the last click. */
  readonly forgets?: boolean;
}

const LARGEST_RADIUS_MM = 20;

const mendedWithin = (mask: Mask, region: Mask, reference: Mask): Mask =>
  union(subtract(mask, region), intersect(reference, region));

/** It edits the mask that it is given: it mends the errors near a click, and adds or removes a lump nearby. */
export const erratic =
  (training: string, { reach = 0.9, error = 0.25, losesIntent = false }: Skill): Tool =>
  (theCase) => {
    const { grid, reference } = theCase;
    const radiusMm = Math.min(radiusMmOf(reference, grid), LARGEST_RADIUS_MM);
    return (request) => {
      const random = chanceOf(training, theCase, request);
      const varied = (share: number): number => share * radiusMm * Math.exp(0.35 * random.normal());
      const [click, reachMm] = [clickOf(request.interaction, grid), varied(reach)];
      const region = ball(click, reachMm, grid);
      const lump = ball(moved(click, randomDirection(random), reachMm * random.uniform(0.3, 1)), varied(error), grid);
      const [adds, isGuessWrong] = [random.uniform() < 0.5, random.uniform() < 0.5];
      const mended = losesIntent && isGuessWrong ? request.mask : mendedWithin(request.mask, region, reference);
      return adds ? union(mended, lump) : subtract(mended, lump);
    };
  };

/**
 * It works from its clicks alone, and each answer is a whole new mask: the reference with eight lumps too many or too
 * few, of which the clicks mend those nearby. Another version's clicks are of little use to it, which misleads lockstep.
 */
export const prompted =
  (training: string, { reach = 0.45, error = 0.45, forgets = false }: Skill): Tool =>
  (theCase) => {
    const { grid, reference } = theCase;
    const radiusMm = Math.min(radiusMmOf(reference, grid), LARGEST_RADIUS_MM);
    const { runs } = boundary(reference);
    const random = seededRandom(training, theCase.name);
    const guess = range(8).reduce((mask, index) => {
      const centre = placeMm(voxelAt(runs[2 * random.integer(0, runs.length / 2 - 1)], grid.size), grid);
      const lump = ball(centre, error * radiusMm * Math.exp(0.25 * random.normal()), grid);
      return index % 2 ? union(mask, lump) : subtract(mask, lump);
    }, reference);
    let mended = emptyMask(grid.size);
    return (request) => {
      const reachMm = reach * radiusMm * Math.exp(0.25 * chanceOf(training, theCase, request).normal());
      const region = ball(clickOf(request.interaction, grid), reachMm, grid);
      mended = forgets ? region : union(mended, region);
      return mendedWithin(guess, mended, reference);
    };
  };
