// Changes of one part of the object. The paper's section III.A stretches; its outlook names the other three.
import { boxBetween } from '../../volume/box.js';
import { perAxis, type Voxel } from '../../volume/grid.js';
import { lengthMm, type Part } from './parts.js';
import { levels, planeOf, type Relation, type SourceScene } from './relation.js';
import { distanceToSegmentMm, dot, minus, plus, towards, type GridMm } from './vector.js';
import type { Warp } from './warp.js';

/** Where a point of the changed part was before. */
type Motion = (point: GridMm) => GridMm;

/** 0 up to 0, 1 from 1, and smooth between. */
const ease = (t: number): number => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t));

/**
 * The deformation in which a part makes a motion of up to `shiftMm`, its surroundings follow less and less, and the
 * rest stays. It fades out slowly enough never to fold. Nothing enters or leaves the stroke's slice.
 */
function deformation(
  { grid, edit }: SourceScene,
  { base, tip, radiusMm }: Part,
  shiftMm: number,
  motion: Motion,
): Warp {
  const [sx, sy, sz] = grid.spacingMm;
  const fadeMm = Math.max(3 * shiftMm, radiusMm);
  const reachMm = radiusMm + fadeMm + 2 * shiftMm;
  const low = perAxis((axis) => Math.min(base[axis], tip[axis]) - reachMm);
  const high = perAxis((axis) => Math.max(base[axis], tip[axis]) + reachMm);
  const [across, slice] = [edit?.interaction.axis, edit?.interaction.slice ?? 0];
  return {
    within: boxBetween(
      perAxis((axis) => Math.floor(low[axis] / grid.spacingMm[axis])),
      perAxis((axis) => Math.ceil(high[axis] / grid.spacingMm[axis])),
    ),
    toSource(voxel): Voxel {
      const x = voxel[0] * sx;
      const y = voxel[1] * sy;
      const z = voxel[2] * sz;
      if (x < low[0] || x > high[0] || y < low[1] || y > high[1] || z < low[2] || z > high[2]) return voxel;
      const before = motion([x, y, z]);
      const weight = 1 - ease((distanceToSegmentMm(before, base, tip) - radiusMm) / fadeMm);
      const shift = [(before[0] - x) / sx, (before[1] - y) / sy, (before[2] - z) / sz];
      if (across !== undefined)
        shift[across] *= ease((Math.abs(voxel[across] - slice) * grid.spacingMm[across]) / fadeMm);
      return [voxel[0] + weight * shift[0], voxel[1] + weight * shift[1], voxel[2] + weight * shift[2]];
    },
  };
}

/** A direction across a part that lies within the scene's plane. */
function sideways(scene: SourceScene, { base, tip }: Part): GridMm {
  const [u, v] = planeOf(scene);
  const [du, dv] = [tip[u] - base[u], tip[v] - base[v]];
  const angle = Math.atan2(dv, du);
  return perAxis((axis) => (axis === u ? -Math.sin(angle) : axis === v ? Math.cos(angle) : 0));
}

/** Lengthens the half of a part on the side of its tip. */
function stretching(scene: SourceScene, part: Part, share: number): Warp {
  const along = towards(part.base, part.tip);
  const halfMm = lengthMm(part) / 2;
  const shiftMm = share * lengthMm(part);
  const middle = plus(part.base, along, halfMm);
  return deformation(scene, { ...part, base: middle }, Math.abs(shiftMm), (point) =>
    plus(point, along, -shiftMm * ease(dot(minus(point, middle), along) / (halfMm + shiftMm))),
  );
}

/** Moves a part sideways: by `shiftMm` times what `profile` gives for the place between its base (0) and tip (1). */
function swaying(scene: SourceScene, part: Part, shiftMm: number, profile: (place: number) => number): Warp {
  const [along, side, wholeMm] = [towards(part.base, part.tip), sideways(scene, part), lengthMm(part)];
  return deformation(scene, part, Math.abs(shiftMm), (point) =>
    plus(point, side, -shiftMm * profile(dot(minus(point, part.base), along) / wholeMm)),
  );
}

/** Turns a part about its base. */
function turning(scene: SourceScene, part: Part, degrees: number): Warp {
  const [along, side] = [towards(part.base, part.tip), sideways(scene, part)];
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  return deformation(scene, part, Math.abs(sin) * (lengthMm(part) + part.radiusMm), (point) => {
    const a = dot(minus(point, part.base), along);
    const s = dot(minus(point, part.base), side);
    return plus(plus(point, along, a * (cos - 1) + s * sin), side, s * (cos - 1) - a * sin);
  });
}

const stretch: Relation = {
  name: 'stretch',
  family: 'object',
  factors: (scene) =>
    scene.parts().flatMap((part, index) =>
      Object.entries({ tip: part, base: { ...part, base: part.tip, tip: part.base } }).map(([end, pointing]) =>
        levels([6, -12, 18], (percent) => ({
          label: `stretch part ${index + 1} at its ${end} by ${percent}%`,
          warp: stretching(scene, pointing, percent / 100),
        })),
      ),
    ),
};

/** A relation with one factor per part. */
const perPart = (
  name: string,
  amounts: readonly number[],
  unit: string,
  warpOf: (scene: SourceScene, part: Part, amount: number) => Warp,
): Relation => ({
  name,
  family: 'object',
  factors: (scene) =>
    scene.parts().map((part, index) =>
      levels(amounts, (amount) => ({
        label: `${name} part ${index + 1} by ${amount}${unit}`,
        warp: warpOf(scene, part, amount),
      })),
    ),
});

const bend = perPart('bend', [4, -8, 12], '%', (scene, part, percent) =>
  swaying(scene, part, (lengthMm(part) * percent) / 100, (place) => ease(1 - Math.abs(2 * place - 1))),
);

const turn = perPart('turn', [4, -8, 12], '°', turning);

const move = perPart('move', [4, -8, 12], '%', (scene, part, percent) =>
  swaying(scene, part, (lengthMm(part) * percent) / 100, () => 1),
);

const reverse: Relation = {
  name: 'reverse',
  family: 'object',
  factors({ edit }) {
    if (!edit?.interaction.strokes.some(({ voxels }) => voxels.length > 1)) return [];
    return [
      [
        {
          label: 'reverse the stroke',
          redraw: (interaction) => ({
            ...interaction,
            strokes: interaction.strokes.toReversed().map(({ closed, voxels, points_mm }) => ({
              closed,
              voxels: voxels.toReversed(),
              points_mm: points_mm.toReversed(),
            })),
          }),
        },
      ],
    ];
  },
};

export const OBJECT_RELATIONS: readonly Relation[] = [stretch, bend, turn, move, reverse];
