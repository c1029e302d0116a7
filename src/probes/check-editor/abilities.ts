// Checks of what an editor says of itself, and of what whole scans bring: label maps, channels and a replaced mask.
import { counted } from '../../base/text-table.js';
import type { EditorInfo } from '../../editing/host.js';
import { offsetOf } from '../../volume/grid.js';
import { maskOfLabel } from '../../volume/label-masks.js';
import { difference, intersect, subtract } from '../../volume/mask-algebra.js';
import { boundingBox, emptyMask, hasOffset, isEmpty, sameMask, voxelCount, voxelsOf } from '../../volume/mask.js';
import { describe, type Attempt } from './attempt.js';
import { AXIS_ADVICE, changeOf, corrects } from './diagnoses.js';
import { encloses } from './drawings.js';
import { addingExercises, atBystander, exercisesOf, type Exercise } from './exercises.js';
import { findMixUp } from './mix-ups.js';
import type { CheckName } from './result.js';
import { BODY, BYSTANDER, GRID, LOBE, maskOf, scanOf } from './scan.js';
import { reversedSpacing, spacingExercises } from './spacing.js';

/** A check that is made once the plain exercises have gone well. `proven` are those in which the editor corrected the error. */
export interface Drill {
  readonly name: CheckName;
  /** None where the check does not apply to the editor. */
  exercises(editor: EditorInfo, proven: readonly Exercise[]): Exercise[];
  faultIn(attempts: readonly Attempt[], editor: EditorInfo): string | null;
  /** What to do where the editor fails in these exercises alone. */
  readonly advice?: string;
}

const firstAdding = (proven: readonly Exercise[]): Exercise[] =>
  proven.filter(({ interaction }) => interaction.intent === 'add').slice(0, 1);

const slicewise: Drill = {
  name: 'slicewise',
  exercises: (editor, proven) =>
    editor.slicewise ? proven.filter(({ interaction }) => interaction.kind !== 'box3d') : [],
  faultIn(attempts) {
    for (const { interaction, mask, edited } of attempts) {
      const astray = voxelsOf(difference(mask, edited.mask)).filter(
        (voxel) => voxel[interaction.axis] !== interaction.slice,
      );
      if (astray.length === 0) continue;
      const problem = `given ${describe(interaction)}, it changed ${counted(astray.length, 'voxel')} in other slices`;
      return `It says "slicewise: true", but ${problem}. Keep to the interaction's axis and slice, or leave that out.`;
    }
    return null;
  },
};

const box3d: Drill = {
  name: 'box3d',
  exercises: (editor) =>
    editor.slicewise ? [] : addingExercises(editor).filter(({ interaction }) => interaction.kind === 'box3d'),
  faultIn: ([attempt]) =>
    boundingBox(changeOf(attempt))?.size[2] === 1
      ? "Given a box3d, it changed one slice. The box's two corners differ in z too; its slice is only the middle one."
      : null,
};

const replaced: Drill = {
  name: 'mask_replaced',
  exercises: (editor, proven) =>
    (editor.takesMask ? firstAdding(proven) : []).map((first) => ({
      ...first,
      next: first.interaction,
      replacement: maskOf(BODY),
    })),
  faultIn([{ second }]) {
    const bystander = maskOf(BYSTANDER);
    if (!second || 2 * voxelCount(intersect(second.mask, bystander)) < voxelCount(bystander)) return null;
    return (
      'Given another mask than its own last answer, it brought back an object that this mask lacked. An editor that ' +
      'keeps a copy of the mask loads it again where the edit says "mask_replaced" (maskReplaced in a module).'
    );
  },
};

const memory: Drill = {
  name: 'memory',
  // A second box may fairly take the first one's place.
  exercises: (editor, proven) =>
    firstAdding(editor.takesMask ? [] : proven.filter(({ interaction }) => !encloses(interaction.kind))).flatMap(
      (first) => {
        const [two, other] = [
          { ...first, name: 'check-two', image: scanOf([LOBE, BYSTANDER]) },
          atBystander(first.interaction.kind, 'add'),
        ];
        return [
          { ...two, next: other.interaction },
          { ...two, ...other, next: undefined },
        ];
      },
    ),
  faultIn([both, alone]) {
    const isLost =
      both.second &&
      !isEmpty(intersect(both.edited.mask, both.error)) &&
      isEmpty(intersect(both.second.mask, both.error));
    if (!isLost || !sameMask(both.second.mask, alone.edited.mask)) return null;
    return 'A second prompt gave the mask that it gives alone, without the first object. Use all prompts of the case so far.';
  },
};

/** Neither is 1, and they do not follow each other, so that a label's value is never its place in a list. */
const [FIRST, SECOND] = [3, 7];

const labels: Drill = {
  name: 'labels',
  advice: 'A model that knows its structures by name needs --labels with two of them.',
  exercises(editor, proven) {
    const removing = proven.find(({ interaction }) => interaction.intent === 'remove') ?? [];
    const other = editor.takesMask ? maskOf(BYSTANDER) : emptyMask(GRID.size);
    return (editor.labels ? [firstAdding(proven), removing].flat() : []).flatMap((exercise) =>
      [FIRST, SECOND].map((edited) => ({
        ...exercise,
        name: `${exercise.name}-label-${edited}`,
        mask: subtract(exercise.mask, other),
        labels: { edited, others: new Map([[FIRST + SECOND - edited, other]]) },
      })),
    );
  },
  faultIn(attempts, { takesMask }) {
    const advice =
      'Write the value of the interaction\'s "label" to add and 0 to remove, and return the whole label map.';
    for (const attempt of attempts) {
      const { interaction, error, middle, edited, second = edited, labels: own } = attempt;
      const [[label, before]] = own?.others ?? [];
      const after = maskOfLabel((edited.refused ? second : edited).masks, label);
      const given = `Given ${describe(interaction)} label ${own?.edited}`;
      if (hasOffset(after, offsetOf(middle, GRID.size))) return `${given}, it wrote label ${label} there. ${advice}`;
      // A model may well know how one of its structures looks, and not find the other in this scan.
      if (!takesMask) continue;
      if (!corrects(attempt)) return `${given}, it corrected nothing, though it does in a binary mask. ${advice}`;
      const far = voxelCount(subtract(difference(before, after), error));
      if (far > 0)
        return `${given}, it changed ${counted(far, 'voxel')} of label ${label}, which lies far away. ${advice}`;
    }
    return null;
  },
};

const channels: Drill = {
  name: 'channels',
  advice: 'An editor that needs channels of certain names is checked with --channels.',
  exercises: (_, proven) =>
    firstAdding(proven).map((exercise) => {
      const { size, data } = exercise.image;
      const inverted = { size, data: Float32Array.from(data, (value) => 1 - value / 200) };
      return { ...exercise, name: `${exercise.name}-channels`, moreImages: [inverted] };
    }),
  faultIn: ([attempt]) =>
    corrects(attempt)
      ? null
      : 'In a case with a second channel, it no longer corrected the error. "image" is the first of "images", and each has a data type and a range of its own.',
};

const start: Drill = {
  name: 'start',
  exercises(editor) {
    const [first] = editor.start ? exercisesOf(editor) : [];
    const starting = first && {
      ...first,
      name: 'check-start',
      mask: emptyMask(GRID.size),
      next: undefined,
      starts: true,
    };
    return starting ? [starting, starting] : [];
  },
  faultIn([{ started, error, edited }, again], { takesMask }) {
    if (!started || started.refused) return 'It says "start: true", but refused to start.';
    if (!again.started || !sameMask(started.mask, again.started.mask)) {
      return "Asked twice to start on one case, it gave two masks. Draw all random numbers from the case's seed.";
    }
    const shown = takesMask ? maskOf(BODY, LOBE, BYSTANDER) : error;
    const mixUp = findMixUp([{ voxels: voxelsOf(shown).filter((_, at) => at % 7 === 0), mask: started.mask }]);
    // A prediction that fills much of the grid holds the objects after any mix-up.
    if (mixUp && voxelCount(started.mask) < 3 * voxelCount(shown))
      return `Its prediction comes back with ${mixUp}. ${AXIS_ADVICE}`;
    const far = intersect(started.mask, maskOf(BYSTANDER));
    if (!takesMask || isEmpty(far) || !isEmpty(intersect(far, edited.mask))) return null;
    return 'The first edit dropped its own prediction. Edit the mask that comes with the edit, not the one from "open".';
  },
};

const spacing: Drill = { name: 'spacing', exercises: spacingExercises, faultIn: reversedSpacing };

export const DRILLS: readonly Drill[] = [spacing, slicewise, box3d, replaced, memory, labels, channels, start];
