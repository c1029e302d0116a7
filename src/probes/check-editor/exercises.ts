// The tasks that check-editor sets, each with one plain error.
import { lazy } from '../../base/collections.js';
import type { Gesture, Intent, Interaction } from '../../editing/contract.js';
import { interactionOf } from '../../user/gestures/interaction.js';
import { toDense } from '../../volume/dense.js';
import type { Grid } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import type { LabelMasks } from '../../volume/label-masks.js';
import { subtract } from '../../volume/mask-algebra.js';
import { emptyMask, maskOfVoxels, voxelsOf, type Mask } from '../../volume/mask.js';
import { VIEWS } from '../../volume/view.js';
import { axialPointing, encloses, pointedAt, type Pointing } from './drawings.js';
import { BODY, BYSTANDER, BYSTANDER_CENTRE, GRID, LOBE, LOBE_CENTRE, maskOf, scanOf } from './scan.js';

export interface Exercise extends Pointing {
  /** Exercises of one name are the same case, so an editor may cache what it computes from its image. */
  readonly name: string;
  readonly grid: Grid;
  readonly image: Image;
  readonly mask: Mask;
  /** What a perfect edit would change. */
  readonly error: Mask;
  /** A second step, on the first one's answer. */
  readonly next?: Interaction;
  /** What the second step is given in place of that answer. */
  readonly replacement?: Mask;
  /** The editor is asked for its own prediction first, and the first step is given that. */
  readonly starts?: boolean;
  /** Further images, where the case has several. */
  readonly moreImages?: readonly Image[];
  /** Makes the case a label map, in which `mask` has the label `edited`. */
  readonly labels?: { readonly edited: number; readonly others: LabelMasks };
}

/** What decides an editor's exercises. */
export interface Pupil {
  readonly accepts: readonly Gesture[];
  readonly takesMask: boolean;
}

function exercisesFor(intent: Intent): Exercise[] {
  const [bare, lobed] = [
    [BODY, BYSTANDER],
    [BODY, BYSTANDER, LOBE],
  ];
  const image = scanOf(intent === 'add' ? lobed : bare);
  const mask = maskOf(...(intent === 'add' ? bare : lobed));
  const error = subtract(maskOf(...lobed), maskOf(...bare));
  return VIEWS.flatMap((view) => pointedAt({ error, mask, intent, centre: LOBE_CENTRE }, view)).map((each) => {
    return { name: `check-${intent}`, grid: GRID, image, mask, error, ...each };
  });
}

const bystander = lazy(() => maskOf(BYSTANDER));

/** A gesture on the second object. */
export const atBystander = (kind: Gesture, intent: Intent): Pointing =>
  axialPointing({ error: bystander(), mask: bystander(), intent, centre: BYSTANDER_CENTRE }, kind);

/** The lobe stands alone, and the mask is empty. Some models answer only once a second prompt has shown background. */
function promptExercises(): Exercise[] {
  const [image, error, mask] = [scanOf([LOBE]), maskOf(LOBE), emptyMask(GRID.size)];
  return VIEWS.flatMap((view) => pointedAt({ error, mask, intent: 'add', centre: LOBE_CENTRE }, view)).map((each) => {
    const { kind } = each.interaction;
    const next = encloses(kind) ? undefined : atBystander(kind, 'remove').interaction;
    return { name: 'check-prompt', grid: GRID, image, mask, error, ...each, next };
  });
}

const forMasks = lazy(() => [...exercisesFor('add'), ...exercisesFor('remove')]);
const forPrompts = lazy(promptExercises);

/** Each gesture in each view: once to add a missed lobe and once to remove a leak or, without a mask, to find an object. */
export const exercisesOf = ({ accepts, takesMask }: Pupil): Exercise[] =>
  (takesMask ? forMasks() : forPrompts()).filter(({ interaction }) => accepts.includes(interaction.kind));

/** For each gesture, the axial exercise that adds. */
export const addingExercises = (pupil: Pupil): Exercise[] =>
  exercisesOf(pupil).filter(({ interaction: { intent, view } }) => intent === 'add' && view === 'axial');

/** The opposite intent asks for the value that the voxels have already, as a stroke that strays does. */
export const contraryExercises = (pupil: Pupil): Exercise[] =>
  exercisesOf({ ...pupil, accepts: pupil.takesMask ? pupil.accepts.filter((kind) => !encloses(kind)) : [] }).map(
    ({ interaction, ...exercise }) => ({
      ...exercise,
      interaction: { ...interaction, intent: interaction.intent === 'add' ? 'remove' : 'add' },
    }),
  );

/** For each gesture, the lobe is added and then the other object removed. */
export const twoStepExercises = (pupil: Pupil): Exercise[] =>
  (pupil.takesMask ? addingExercises(pupil) : []).map((first) => ({
    ...first,
    next: atBystander(first.interaction.kind, 'remove').interaction,
  }));

/** An exercise on another grid, whose points in mm follow its voxels. */
export const onGrid = ({ interaction, next, ...exercise }: Exercise, grid: Grid): Exercise => ({
  ...exercise,
  grid,
  interaction: interactionOf(interaction, interaction, grid),
  next: next && interactionOf(next, next, grid),
});

/** An exercise as a case of another size and spacing, which an editor has to forget. */
export function onOtherGrid(exercise: Exercise): Exercise {
  const grid: Grid = { ...GRID, size: [60, 72, 48], spacingMm: [1.3, 0.7, 2] };
  const [mask, error] = [exercise.mask, exercise.error].map((each) => maskOfVoxels(voxelsOf(each), grid.size));
  const data = Int16Array.from(toDense(mask.runs.length > 0 ? mask : error), (set) => 20 + 140 * set);
  return { ...onGrid(exercise, grid), name: 'check-other', mask, error, image: { size: grid.size, data } };
}
