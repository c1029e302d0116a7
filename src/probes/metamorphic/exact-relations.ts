// Changes that move whole voxels, so that the result has to be the same, moved along.
import { counted } from '../../base/text-table.js';
import { lastVoxel, type Box } from '../../volume/box.js';
import { AXES, perAxis, pointOf, type Axis, type Grid } from '../../volume/grid.js';
import { VIEW_AXES } from '../../volume/view.js';
import { drawnBox } from './carry-stroke.js';
import { AXIS_NAMES, levels, type Change, type Factor, type Relation, type SourceScene } from './relation.js';
import { longAxes } from './vector.js';

type Edit = NonNullable<SourceScene['edit']>;

/** A mirrored or shifted character may well be another, so these relations are for editors alone. */
const forEditors = (name: string, changes: (grid: Grid, edit: Edit) => Factor): Relation => ({
  name,
  family: 'exact',
  factors: ({ grid, edit }) => (edit ? [changes(grid, edit)] : []),
});

const flip = forEditors('flip', (grid) =>
  longAxes(grid).map((flipped) => ({
    label: `flip ${AXIS_NAMES[flipped]}`,
    warp: {
      affine: true,
      toSource: (voxel) => perAxis((axis) => (axis === flipped ? grid.size[axis] - 1 - voxel[axis] : voxel[axis])),
    },
  })),
);

/** For each axis of the source, the axis that it becomes. */
const PERMUTATIONS: readonly (readonly Axis[])[] = [
  [1, 0, 2],
  [2, 1, 0],
  [0, 2, 1],
  [1, 2, 0],
  [2, 0, 1],
];

const permute = forEditors('permute', (grid, { interaction, views }) =>
  PERMUTATIONS.filter((becomes) => AXES.every((axis) => grid.size[axis] > 1 || becomes[axis] === axis))
    .filter((becomes) => views.some((view) => VIEW_AXES[view][2] === becomes[interaction.axis]))
    .map((becomes) => ({
      label: `permute xyz to ${AXES.map((axis) => AXIS_NAMES[becomes.indexOf(axis)]).join('')}`,
      warp: {
        grid: {
          ...grid,
          size: perAxis((axis) => grid.size[becomes.indexOf(axis)]),
          spacingMm: perAxis((axis) => grid.spacingMm[becomes.indexOf(axis)]),
        },
        affine: true,
        toSource: (voxel) => [voxel[becomes[0]], voxel[becomes[1]], voxel[becomes[2]]],
      },
    })),
);

function shiftBy(voxels: number, along: Axis): Change {
  const [dx, dy, dz] = perAxis((axis) => (axis === along ? voxels : 0));
  return {
    label: `translate ${AXIS_NAMES[along]} by ${counted(voxels, 'voxel')}`,
    warp: { affine: true, toSource: (voxel) => [voxel[0] - dx, voxel[1] - dy, voxel[2] - dz] },
  };
}

/** Moves the grid in the patient, and the object and then the stroke up to each face, where faults of bounds live. */
const translate = forEditors('translate', (grid, { extent, interaction, usesImage }) => {
  const moveOrigin = levels([100], (mm) => ({
    label: `translate the origin by ${mm} mm`,
    warp: {
      grid: { ...grid, originMm: perAxis((axis) => grid.originMm[axis] + mm) },
      affine: true,
      toSource: (voxel) => voxel,
    },
  }));
  const drawn = drawnBox(interaction);
  const toFaces = longAxes(grid).flatMap((axis) => {
    const roomsOf = (box: Box): number[] =>
      [-box.start[axis], grid.size[axis] - 1 - lastVoxel(box)[axis]].filter((room) => room !== 0);
    const flush = roomsOf(extent);
    const cut = roomsOf(drawn).filter((room) => !flush.includes(room));
    // The image beyond that face is lost, which an editor that reads it may fairly notice.
    return [
      ...levels(flush, (voxels) => ({ ...shiftBy(Math.trunc(voxels), axis), exact: !usesImage })),
      ...levels(cut, (voxels) => ({ ...shiftBy(Math.trunc(voxels), axis), cuts: true })),
    ];
  });
  return [...moveOrigin, ...toFaces];
});

const pad = forEditors('pad', (grid, { usesImage }) =>
  levels([1, 4, 11], (amount) => {
    const [dx, dy, dz] = perAxis((axis) => (grid.size[axis] > 1 ? Math.ceil(amount) : 0));
    const size = perAxis((axis) => grid.size[axis] + 2 * [dx, dy, dz][axis]);
    return {
      label: `pad by ${counted(Math.ceil(amount), 'voxel')}`,
      // The image in the margin is made up, which again it may notice.
      exact: !usesImage,
      warp: {
        grid: { ...grid, size, originMm: pointOf([-dx, -dy, -dz], grid) },
        affine: true,
        toSource: (voxel) => [voxel[0] - dx, voxel[1] - dy, voxel[2] - dz],
      },
    };
  }),
);

const repeat: Relation = { name: 'repeat', family: 'exact', factors: () => [[{ label: 'repeat unchanged' }]] };

export const EXACT_RELATIONS: readonly Relation[] = [flip, permute, translate, pad, repeat];
