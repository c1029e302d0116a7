// Faults for the hunt's benchmark: each is a kind of input that an editor's author may not have thought of.
import sliceOnly from '../../editors/slice-only.js';
import type { EditContext, Editor, EditorCase, Interaction } from '../../src/editing/editor.js';
import { boxAround } from '../../src/volume/box.js';
import { isOnGrid, offsetOf, type Voxel } from '../../src/volume/grid.js';
import { pixelOf, VIEWS, voxelInSlice } from '../../src/volume/view.js';

interface Seen extends Interaction, Pick<EditorCase, 'size'>, Pick<EditContext, 'maskBox'> {
  readonly drawn: readonly Voxel[];
  /** Whether a voxel has the intended value already. */
  isDone(voxel: Voxel): boolean;
}

interface Condition {
  readonly name: string;
  holds(seen: Seen): boolean;
}

const apart = (a: Voxel, b: Voxel): number => Math.max(...a.map((at, axis) => Math.abs(at - b[axis])));
const gapOf = (voxels: readonly Voxel[]): number => apart(voxels[0], voxels[voxels.length - 1]);

/** How many slices the input lies within the mask's extent: 0 in its first or last slice, and less outside. */
const depthInMask = ({ maskBox, axis, slice }: Seen): number =>
  maskBox ? Math.min(slice - maskBox.start[axis], maskBox.start[axis] + maskBox.size[axis] - 1 - slice) : -Infinity;

const meetsOutline = (voxel: Voxel, { view, slice, isDone }: Seen): boolean => {
  const [u, v] = pixelOf(voxel, view);
  return [-1, 0, 1].some((du) => [-1, 0, 1].some((dv) => isDone(voxelInSlice([u + du, v + dv], view, slice))));
};

/** Those that turn on where and what the user corrects. */
const OF_CHOICE: readonly Condition[] = [
  {
    name: "the grid's first or last slice",
    holds: ({ slice, size, axis }) => slice === 0 || slice === size[axis] - 1,
  },
  {
    name: "a stroke on the slice's border",
    holds: ({ drawn, size, axis }) =>
      drawn.some((voxel) => voxel.some((at, along) => along !== axis && (at === 0 || at === size[along] - 1))),
  },
  { name: 'a slice beyond the mask', holds: (seen) => depthInMask(seen) < 0 },
  {
    name: "removing in the mask's end slice",
    holds: (seen) => seen.intent === 'remove' && depthInMask(seen) === 0,
  },
  { name: 'a stroke of one pixel', holds: ({ drawn }) => drawn.length === 1 },
  {
    name: 'a straight stroke',
    holds: ({ drawn }) => drawn.length > 3 && boxAround(drawn).size.filter((length) => length > 1).length === 1,
  },
  { name: 'more than three strokes', holds: ({ strokes }) => strokes.length > 3 },
  { name: 'more than 255 points', holds: ({ drawn }) => drawn.length > 255 },
  { name: 'more than eight marks', holds: ({ marks }) => marks.length > 8 },
  {
    name: 'a loop without a mark',
    holds: ({ strokes, marks }) => strokes[0].closed && marks.length === 0,
  },
  {
    name: 'a loop added in a sagittal slice',
    holds: ({ strokes, view, intent }) => strokes[0].closed && view === 'sagittal' && intent === 'add',
  },
  {
    name: 'a loop beside an open stroke',
    holds: ({ strokes }) => new Set(strokes.map(({ closed }) => closed)).size > 1,
  },
];

/** Those that turn on the hand. */
const OF_HAND: readonly Condition[] = [
  { name: 'a stroke that changes nothing', holds: ({ drawn, isDone }) => drawn.every(isDone) },
  {
    name: 'a mark on the wrong side of the outline',
    holds: ({ marks, isDone }) => marks.some(isDone),
  },
  {
    name: 'a loop that just fails to close',
    holds: ({ strokes }) => strokes.some(({ voxels }) => voxels.length > 20 && [2, 3].includes(gapOf(voxels))),
  },
  {
    name: 'a stroke that crosses the outline six times',
    holds: ({ strokes, isDone }) =>
      strokes.some(
        ({ voxels }) => voxels.slice(1).filter((voxel, i) => isDone(voxel) !== isDone(voxels[i])).length >= 6,
      ),
  },
  {
    name: 'an open stroke that meets no outline',
    holds: (seen) =>
      seen.strokes.every(({ closed }) => !closed) && !seen.drawn.some((voxel) => meetsOutline(voxel, seen)),
  },
  {
    name: 'a stroke that mostly lies on the wrong side',
    holds: ({ drawn, isDone }) => drawn.length > 10 && drawn.filter(isDone).length > 0.75 * drawn.length,
  },
];

/** Those that any user meets, and which make a fault only together with another. */
const EVERYDAY: readonly Condition[] = [
  ...VIEWS.map((name) => ({ name, holds: ({ view }: Seen) => view === name })),
  ...['add', 'remove'].map((name) => ({ name, holds: ({ intent }: Seen) => intent === name })),
  { name: 'a loop', holds: ({ strokes }) => strokes.some(({ closed }) => closed) },
  { name: 'no mark', holds: ({ marks }) => marks.length === 0 },
  { name: 'a short stroke', holds: ({ drawn }) => drawn.length < 8 },
  { name: 'a long stroke', holds: ({ drawn }) => drawn.length > 64 },
];

const CONDITIONS = [...OF_CHOICE, ...OF_HAND, ...EVERYDAY];

/** The editor throws where all of these hold. */
export type Fault = readonly Condition[];

/** Every condition, and every pair. */
export const FAULTS: readonly Fault[] = CONDITIONS.flatMap((first, i) => [
  [first],
  ...CONDITIONS.slice(i + 1).map((second) => [first, second]),
]);

export const needsInaccuracy = (fault: Fault): boolean => fault.some((condition) => OF_HAND.includes(condition));

/** `slice-only`, which notes each fault that would have thrown. Up to there, the editor with that fault acts the same. */
export function watchedEditor(triggered: Set<Fault>): Editor {
  return {
    ...sliceOnly,
    open(editorCase) {
      const { size } = editorCase;
      const session = sliceOnly.open(editorCase);
      return {
        edit(mask, interaction, context) {
          const drawn = interaction.strokes.flatMap(({ voxels }) => voxels);
          const isDone = (voxel: Voxel): boolean =>
            (isOnGrid(voxel, size) && mask[offsetOf(voxel, size)] === 1) === (interaction.intent === 'add');
          const seen = { ...interaction, size, maskBox: context.maskBox, drawn, isDone };
          const holding = new Set(CONDITIONS.filter((condition) => condition.holds(seen)));
          for (const fault of FAULTS) if (fault.every((condition) => holding.has(condition))) triggered.add(fault);
          return session.edit(mask, interaction, context);
        },
      };
    },
  };
}
