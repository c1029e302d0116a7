// A follow-up case of an edit: how it is made from its source, and whether an answer to it breaks the relation.
import { isFailure } from '../../editing/host.js';
import { AXES, type Grid, type Voxel } from '../../volume/grid.js';
import { mapLabels, maskOfLabel, type LabelMasks } from '../../volume/label-masks.js';
import { difference, intersect, subtract, union } from '../../volume/mask-algebra.js';
import { emptyMask, isEmpty, sameMask, type Mask } from '../../volume/mask.js';
import { axisOf, dot, reordered } from '../../volume/orientation.js';
import { carryInteraction } from './carry-stroke.js';
import { disagreementWith, expectationOf, type Disagreement, type Expectation } from './disagreement.js';
import { changedPicture } from './engine.js';
import { faultAtFace } from './faces.js';
import { editedMask, type EditAnswer, type Question } from './question.js';
import type { Change, Family, SourceScene } from './relation.js';
import { warpMask, type Warp } from './warp.js';

/** An edit whose answer is known. */
export interface Source {
  readonly question: Question;
  readonly result: LabelMasks;
}

export interface FollowUp extends Question {
  readonly expectations: ReadonlyMap<number, Expectation>;
  readonly warp: Warp | null;
  readonly exact: boolean;
  readonly cuts: boolean;
}

/** The share of an edit's changed voxels that may be wrong, under an exact relation and under any other. */
export interface Tolerances {
  readonly maxWrongExact: number;
  readonly maxWrong: number;
}

export interface Fault {
  readonly summary: string;
  /** Where the answer is most wrong, and the label that is wrong there; null for a failure. */
  readonly worst: Voxel | null;
  readonly label: number;
}

/** So few voxels can hang on how one pixel of a resampled stroke was rounded. */
const NEGLIGIBLE_VOXELS = 8;

/** Resampling may give a voxel between two labels to both. The edited label keeps it, or else the lower one. */
function disjoint(masks: LabelMasks, edited: number): LabelMasks {
  let taken = maskOfLabel(masks, edited);
  return mapLabels(masks, (mask, label) => {
    if (label === edited) return mask;
    const own = subtract(mask, taken);
    taken = union(taken, own);
    return own;
  });
}

/** What each label is given as, and what is expected of it, after a warp. */
export function expectationsOf({ question, result }: Source, warp: Warp | null): Map<number, Expectation> {
  const each = mapLabels(question.masks, (mask, label) => expectationOf(mask, maskOfLabel(result, label), warp));
  const [before, expected] = (['before', 'expected'] as const).map((role) =>
    disjoint(
      mapLabels(each, (one) => one[role]),
      question.label,
    ),
  );
  return mapLabels(each, (one, label) => ({
    ...one,
    before: maskOfLabel(before, label),
    expected: maskOfLabel(expected, label),
  }));
}

/** A grid with its axes in the order and direction of the user's file, so that slices are numbered as they are there. */
export function inFileOrder(grid: Grid, source: Pick<Question, 'grid' | 'fileGrid'>): Grid {
  const cosines = AXES.map((own) => AXES.map((axis) => dot(axisOf(source.fileGrid, own), axisOf(source.grid, axis))));
  const order = cosines.map((row) =>
    AXES.reduce((best, axis) => (Math.abs(row[axis]) > Math.abs(row[best]) ? axis : best)),
  );
  return reordered(
    grid,
    order,
    order.map((axis, own) => cosines[own][axis] < 0),
  );
}

/** `errors` are those that `outlinedErrors` gives. Null where the changes leave nothing to ask. */
export function followUpOf(
  source: Source & { readonly scene: SourceScene; readonly errors: Mask | null },
  changes: readonly Change[],
  family: Family,
): FollowUp | null {
  const { question, scene, errors } = source;
  if (!scene.image && changes.every(({ warp, filter, redraw }) => filter && !warp && !redraw)) return null;
  const { grid, image, warp } = changedPicture(scene, changes);
  const expectations = expectationsOf(source, warp);
  const masks = mapLabels(expectations, ({ before }) => before);
  const sketched = { interaction: question.interaction, mask: editedMask(question), errors };
  const carried = warp
    ? carryInteraction(sketched, warp, grid, maskOfLabel(masks, question.label))
    : question.interaction;
  if (!carried) return null;
  const channels = question.channels?.map((channel, at) => ({
    name: channel.name,
    image: (at === 0 ? image : changedPicture({ ...scene, image: channel.image }, changes).image) ?? channel.image,
  }));
  return {
    ...question,
    ...{ grid, fileGrid: inFileOrder(grid, question), image, channels, masks, expectations, warp },
    ignored: question.ignored && warp ? warpMask(question.ignored, warp)(0.001) : question.ignored,
    interaction: changes.reduce((current, change) => change.redraw?.(current, grid) ?? current, carried),
    exact: changes.every((change) => change.exact ?? family === 'exact'),
    cuts: changes.some(({ cuts }) => cuts),
  };
}

function isViolation({ wrongVoxels, changedVoxels }: Disagreement, exact: boolean, limits: Tolerances): boolean {
  if (exact) return wrongVoxels > limits.maxWrongExact * changedVoxels;
  return wrongVoxels > Math.max(limits.maxWrong * changedVoxels, NEGLIGIBLE_VOXELS);
}

/** Ignored voxels are not scored, so there the answer is taken to be the expected one. */
function scored(observed: Mask, { expected }: Expectation, ignored: Mask): Mask {
  return isEmpty(ignored) ? observed : union(subtract(observed, ignored), intersect(expected, ignored));
}

/** The edited label is looked at first. A neighbour may be wrong by the same share of that label's change. */
export function faultIn(answer: EditAnswer, followUp: FollowUp, source: Source, limits: Tolerances): Fault | null {
  const {
    expectations,
    interaction,
    label: edited,
    names,
    exact,
    cuts,
    grid,
    ignored = emptyMask(grid.size),
  } = followUp;
  if (isFailure(answer)) return { summary: answer.message, worst: null, label: edited };
  let mostChanged = 0;
  for (const [label, expectation] of [...expectations].sort(
    ([a], [b]) => Number(b === edited) - Number(a === edited),
  )) {
    const observed = scored(maskOfLabel(answer.masks, label), expectation, ignored);
    if (cuts) {
      const before = editedMask(source.question);
      if (answer.refused || isEmpty(expectation.before) !== isEmpty(before)) return null;
      const fault = faultAtFace(
        observed,
        expectation,
        interaction,
        difference(before, maskOfLabel(source.result, label)),
      );
      return fault && { ...fault, label };
    }
    if (label !== edited && sameMask(observed, expectation.expected)) continue;
    const found = disagreementWith(observed, expectation, interaction.view, exact);
    mostChanged = Math.max(mostChanged, found.changedVoxels);
    if (!isViolation({ ...found, changedVoxels: mostChanged }, exact, limits)) continue;
    const refusal = answer.refused ? 'the editor refused, so ' : '';
    const neighbour = label === edited ? '' : `, in label ${names?.get(label)} as ${names?.get(edited)} was edited`;
    const summary = `${refusal}${found.wrongVoxels} of ${mostChanged} changed voxels differ${neighbour}`;
    return { summary, worst: found.worst, label };
  }
  return null;
}
