// The 3D view. It casts a ray through the layers for each pixel, and so needs no WebGL.
import { largest } from '../../src/base/summary-statistics.js';
import { joinBoxes } from '../../src/volume/box.js';
import {
  AXES,
  offsetOf,
  perAxis,
  voxelAt,
  voxelsIn,
  type GridSize,
  type Voxel,
  type Xyz,
} from '../../src/volume/grid.js';
import { boundingBox, type Mask } from '../../src/volume/mask.js';
import { strideWithin, type Layer, type Scene } from '../page/scene.js';

const MOST_CELLS = 2 ** 20;
/** Empty cells on each side, so that every surface cell has all its neighbours. */
const PADDING = 2;
const OPACITY: Record<Layer['style'], number> = {
  fill: 0.95,
  bold: 0.95,
  shade: 0,
  outline: 0.45,
  wide: 0.45,
  dashed: 0.15,
};
/** The share of its opacity that an outline keeps where a fill lies behind it. */
const VEIL = 0.2;

const isFill = ({ style }: Layer): boolean => style === 'fill' || style === 'bold';
const seenLayers = ({ layers }: Scene): Layer[] => layers.filter(({ style }) => OPACITY[style] > 0);

/** Up to eight layers on a coarse grid, a bit for each. */
export interface Solid {
  readonly cells: Uint8Array;
  readonly size: GridSize;
  readonly cellMm: Xyz;
  readonly layers: readonly Layer[];
  /** Of the sphere around all cells. */
  readonly diameterMm: number;
  /** A voxel's place, from the middle of the cells. */
  placeMm(voxel: Voxel): Xyz;
}

/** The screen's axes in the patient's. */
export type Camera = Readonly<Record<'right' | 'down' | 'ahead', Xyz>>;

/** With no turn and no tilt (in radians), the camera faces the patient as a coronal slice does. */
export function cameraAt(turn: number, tilt: number): Camera {
  const [sinTurn, cosTurn, sinTilt, cosTilt] = [Math.sin(turn), Math.cos(turn), Math.sin(tilt), Math.cos(tilt)];
  return {
    right: [cosTurn, sinTurn, 0],
    down: [sinTurn * sinTilt, -cosTurn * sinTilt, -cosTilt],
    ahead: [-sinTurn * cosTilt, cosTurn * cosTilt, -sinTilt],
  };
}

/** The distance from the middle to a mask's farthest voxel. */
function reachMm({ runs, size }: Mask, placeMm: Solid['placeMm']): number {
  return runs.reduce((most, offset, i) => Math.max(most, Math.hypot(...placeMm(voxelAt(offset - (i % 2), size)))), 0);
}

/** The solid of a scene's layers, in a box that holds those of all `framed` scenes. */
export function solidOf(scene: Scene, framed: readonly Scene[]): Solid {
  const [{ grid, box: whole }, layers] = [scene, seenLayers(scene)];
  const masks = framed.flatMap(seenLayers).map(({ mask }) => mask);
  const boxes = masks.flatMap((mask) => boundingBox(mask) ?? []);
  const box = boxes.length > 0 ? joinBoxes(boxes) : whole;
  const stride = strideWithin(box, grid, MOST_CELLS);
  const size = perAxis((axis) => Math.ceil(box.size[axis] / stride[axis]) + 2 * PADDING);
  const cellOf = (voxel: Voxel): number =>
    offsetOf(
      perAxis((axis) => Math.floor((voxel[axis] - box.start[axis]) / stride[axis]) + PADDING),
      size,
    );
  const cells = new Uint8Array(voxelsIn(size));
  layers.forEach(({ mask: { runs } }, layer) => {
    for (let i = 0; i < runs.length; i += 2) {
      const last = cellOf(voxelAt(runs[i + 1] - 1, grid.size));
      for (let cell = cellOf(voxelAt(runs[i], grid.size)); cell <= last; cell++) cells[cell] |= 1 << layer;
    }
  });
  const cellMm = perAxis((axis) => stride[axis] * grid.spacingMm[axis]);
  const innerMm = perAxis((axis) => (size[axis] - 2 * PADDING) * cellMm[axis]);
  const placeMm = (voxel: Voxel): Xyz =>
    perAxis((axis) => (voxel[axis] + 0.5 - box.start[axis]) * grid.spacingMm[axis] - innerMm[axis] / 2);
  const radiusMm = largest(masks.map((mask) => reachMm(mask, placeMm))) + Math.hypot(...cellMm);
  return { cells, size, cellMm, layers, diameterMm: 2.15 * radiusMm, placeMm };
}

/** How squarely a layer's surface faces the camera at a cell, from 0 to 1, judged by its 26 neighbours. */
function facing({ cells, size: [nx, ny], cellMm }: Solid, cell: number, bit: number, ahead: Xyz): number {
  let [x, y, z] = [0, 0, 0];
  for (let dz = -1; dz <= 1; dz++) {
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        if (!(cells[cell + dx + nx * (dy + ny * dz)] & bit)) continue;
        x += dx / cellMm[0];
        y += dy / cellMm[1];
        z += dz / cellMm[2];
      }
    }
  }
  const length = Math.sqrt(x * x + y * y + z * z);
  return length > 1e-6 ? Math.abs(x * ahead[0] + y * ahead[1] + z * ahead[2]) / length : 0.7;
}

/** Calls `visit` with each cell in which a ray enters some layers, and their bits, until it returns false. */
function castRay(solid: Solid, fromMm: Xyz, ahead: Xyz, visit: (cell: number, entered: number) => boolean): void {
  const { cells, size, cellMm } = solid;
  const from = perAxis((axis) => fromMm[axis] / cellMm[axis] + size[axis] / 2);
  const pace = perAxis((axis) => ahead[axis] / cellMm[axis] || 1e-12);
  let [near, far] = [-Infinity, Infinity];
  for (const axis of AXES) {
    const [low, high] = [(1.5 - from[axis]) / pace[axis], (size[axis] - 1.5 - from[axis]) / pace[axis]];
    near = Math.max(near, Math.min(low, high));
    far = Math.min(far, Math.max(low, high));
  }
  if (near >= far) return;
  // Amanatides and Woo's walk: always cross whichever wall comes next.
  const first = perAxis((axis) => Math.floor(from[axis] + near * pace[axis]));
  const walls = perAxis((axis) => (first[axis] + Number(pace[axis] > 0) - from[axis]) / pace[axis]);
  const gaps = perAxis((axis) => 1 / Math.abs(pace[axis]));
  const moves = perAxis((axis) => Math.sign(pace[axis]) * [1, size[0], size[0] * size[1]][axis]);
  for (let cell = offsetOf(first, size), inside = 0; ; inside = cells[cell]) {
    const axis = walls[0] < walls[1] ? (walls[0] < walls[2] ? 0 : 2) : walls[1] < walls[2] ? 1 : 2;
    if (walls[axis] > far) return;
    walls[axis] += gaps[axis];
    cell += moves[axis];
    const entered = cells[cell] & ~inside;
    if (entered && !visit(cell, entered)) return;
  }
}

/** Where a ray first enters each layer, nearest first, up to the first fill. Within a cell, later layers come first. */
function hitsOf(solid: Solid, fromMm: Xyz, ahead: Xyz): { cell: number; layer: number }[] {
  const hits: { cell: number; layer: number }[] = [];
  let seen = 0;
  castRay(solid, fromMm, ahead, (cell, entered) => {
    for (let layer = solid.layers.length - 1; layer >= 0; layer--) {
      if (!(entered & ~seen & (1 << layer))) continue;
      hits.push({ cell, layer });
      if (isFill(solid.layers[layer])) return false;
    }
    seen |= entered;
    return true;
  });
  return hits;
}

/** A square picture of the solid on black. Fills show through the outlines in front of them. */
export function paintSolid(solid: Solid, { right, down, ahead }: Camera, side: number): ImageData {
  const { layers, diameterMm } = solid;
  const inks = layers.map(({ colour }) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
  const picture = new ImageData(side, side);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y] = [pixel % side, Math.floor(pixel / side)].map((at) => ((at + 0.5) / side - 0.5) * diameterMm);
    const hits = hitsOf(
      solid,
      perAxis((axis) => x * right[axis] + y * down[axis]),
      ahead,
    );
    const veil = hits.some(({ layer }) => isFill(layers[layer])) ? VEIL : 1;
    let light = 1;
    for (const { cell, layer } of hits) {
      const opacity = OPACITY[layers[layer].style] * (isFill(layers[layer]) ? 1 : veil);
      const share = light * opacity * (0.4 + 0.8 * facing(solid, cell, 1 << layer, ahead));
      for (let channel = 0; channel < 3; channel++) picture.data[4 * pixel + channel] += share * inks[layer][channel];
      light *= 1 - opacity;
    }
    picture.data[4 * pixel + 3] = 255;
  }
  return picture;
}
