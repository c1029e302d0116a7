// Changes of the whole picture, as another scan of the same object would show them. The paper's section IV.B.
import { lazy } from '../../base/collections.js';
import { seededRandom } from '../../base/random.js';
import { variance } from '../../base/summary-statistics.js';
import { counted } from '../../base/text-table.js';
import { growBox, wholeBox, type Box } from '../../volume/box.js';
import { offsetOf, perAxis, pointOf, type Axis, type Grid, type Voxel } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import { boundingBox } from '../../volume/mask.js';
import { blurred, eroded, noisy } from './filters.js';
import { AXIS_NAMES, levels, planeOf, type Change, type Relation, type SourceScene } from './relation.js';
import { longAxes } from './vector.js';
import type { Warp } from './warp.js';

const objectBox = ({ object, grid }: SourceScene): Box => boundingBox(object) ?? wholeBox(grid.size);

/** A linear map in mm within every slice of the scene's plane, about the middle of the object. */
function linearInPlane(scene: SourceScene, [uu, uv, vu, vv]: readonly number[]): Warp {
  const [u, v] = planeOf(scene);
  const { start, size } = objectBox(scene);
  const centre = perAxis((axis) => start[axis] + (size[axis] - 1) / 2);
  const aspect = scene.grid.spacingMm[v] / scene.grid.spacingMm[u];
  return {
    affine: true,
    toSource(voxel) {
      const du = voxel[u] - centre[u];
      const dv = voxel[v] - centre[v];
      const source: [number, number, number] = [voxel[0], voxel[1], voxel[2]];
      source[u] = centre[u] + uu * du + uv * dv * aspect;
      source[v] = centre[v] + (vu * du) / aspect + vv * dv;
      return source;
    },
  };
}

const shear: Relation = {
  name: 'shear',
  family: 'image',
  factors: (scene) => [
    levels([0.1, -0.2, 0.3], (slope) => ({ label: `shear by ${slope}`, warp: linearInPlane(scene, [1, slope, 0, 1]) })),
  ],
};

const rotate: Relation = {
  name: 'rotate',
  family: 'image',
  factors: (scene) => [
    levels([5, -10, 15], (degrees) => {
      const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
      return { label: `rotate by ${degrees}°`, warp: linearInPlane(scene, [cos, sin, -sin, cos]) };
    }),
  ],
};

/** The same anatomy on a grid that is finer along one axis. The voxel `kept` stays the centre of a voxel. */
function refinement(grid: Grid, along: Axis, kept: Voxel, factor: number): Change {
  const before = Math.floor((kept[along] + 0.5) * factor - 0.5);
  const after = Math.floor((grid.size[along] - 0.5 - kept[along]) * factor - 0.5);
  const toSource = (voxel: Voxel): Voxel =>
    perAxis((axis) => (axis === along ? kept[axis] + (voxel[axis] - before) / factor : voxel[axis]));
  const finer: Grid = {
    ...grid,
    size: perAxis((axis) => (axis === along ? before + 1 + after : grid.size[axis])),
    spacingMm: perAxis((axis) => grid.spacingMm[axis] / (axis === along ? factor : 1)),
    originMm: pointOf(toSource([0, 0, 0]), grid),
  };
  return {
    label: `resample ${AXIS_NAMES[along]} ${factor.toFixed(2)} times as finely`,
    warp: { grid: finer, affine: true, toSource },
  };
}

/** An editor that counts in voxels where it should count in mm survives every exact relation, but not this one. */
const resample: Relation = {
  name: 'resample',
  family: 'image',
  factors({ grid, edit }) {
    if (!edit) return [];
    const { axis, strokes } = edit.interaction;
    const along = grid.size[axis] > 1 ? axis : longAxes(grid)[0];
    return [levels([0.5, 1, 2], (more) => refinement(grid, along, strokes[0].voxels[0], 1 + more))];
  },
};

const erode: Relation = {
  name: 'erode',
  family: 'image',
  factors({ grid, image }) {
    const finestMm = Math.min(...longAxes(grid).map((axis) => grid.spacingMm[axis]));
    const by = (voxels: number): Change => ({
      label: `erode by ${voxels} voxels`,
      filter: (changed, { spacingMm }) =>
        eroded(
          changed,
          perAxis((axis) => Math.min(1, (voxels * finestMm) / spacingMm[axis])),
        ),
    });
    return image ? [levels([0.1, 0.2, 0.3], by)] : [];
  },
};

const blur: Relation = {
  name: 'blur',
  family: 'image',
  factors: ({ grid, image }) =>
    (image ? longAxes(grid) : []).map((axis) =>
      levels([0.4, 0.7, 1], (sigma) => ({
        label: `blur ${AXIS_NAMES[axis]} by ${counted(sigma, 'voxel')}`,
        filter: (changed) => blurred(changed, axis, sigma),
      })),
    ),
};

/** The standard deviation of the intensities in and beside a box, from a sample. Distant air and bone do not count. */
function contrastIn(image: Image, box: Box): number {
  const { start, size } = growBox(box, [2, 2, 2], image.size);
  const random = seededRandom('contrast');
  const anywhere = (): Voxel => perAxis((axis) => start[axis] + random.integer(0, size[axis] - 1));
  const values = Array.from({ length: 2000 }, () => image.data[offsetOf(anywhere(), image.size)]);
  return Math.sqrt(variance(values.filter(Number.isFinite)));
}

const noise: Relation = {
  name: 'noise',
  family: 'image',
  factors(scene) {
    const { image, seed } = scene;
    if (!image) return [];
    const contrast = lazy(() => contrastIn(image, objectBox(scene)));
    return [
      levels([5, 10, 20], (percent) => ({
        label: `noise of ${percent}%`,
        filter: (changed) => noisy(changed, (contrast() * percent) / 100, seededRandom(seed, 'noise')),
      })),
    ];
  },
};

/** In the order in which a combination applies them: the object lies differently, then the device blurs and adds noise. */
export const IMAGE_RELATIONS: readonly Relation[] = [shear, rotate, resample, erode, blur, noise];
