// What each gesture says about the pixels of its slice.
import {
  boxAround,
  pixelOf,
  voxelInSlice,
  type AnyGesture,
  type Interaction,
  type Pixel,
  type Voxel,
} from 'segsim/editor';

export interface Hint {
  /** The voxels that are meant. For a box this is a guess: its middle. */
  readonly meant: readonly Voxel[];
  /** For a box or a lasso, all that it encloses. The rest of its slice stays as it is. */
  readonly enclosed: readonly Voxel[] | null;
}

/** The size of a box's middle, as a share of its sides. */
const MIDDLE = 0.5;

export function hintOf({ kind, view, slice, strokes }: Interaction<AnyGesture>): Hint {
  const drawn = strokes.flatMap(({ voxels }) => voxels);
  if (drawn.length === 0 || (kind !== 'box' && kind !== 'lasso')) return { meant: drawn, enclosed: null };
  const { start, size } = boxAround(drawn);
  const [[u0, v0], [width, height]] = [pixelOf(start, view), pixelOf([size[0], size[1], size[2]], view)];
  const pixels = Array.from({ length: width * height }, (_, at): Pixel => [
    u0 + (at % width),
    v0 + Math.floor(at / width),
  ]);
  const voxelOf = (pixel: Pixel): Voxel => voxelInSlice(pixel, view, slice);
  if (kind === 'lasso') {
    const outlines = strokes.map(({ voxels }) => crossingsOf(voxels.map((voxel) => pixelOf(voxel, view))));
    const isInside = ([u, v]: Pixel): boolean =>
      outlines.some((rows) => (rows.get(v) ?? []).reduce((turns, at) => turns + (at.u < u ? at.turn : 0), 0) !== 0);
    const onOutline = new Set(drawn.map((voxel) => String(pixelOf(voxel, view))));
    const enclosed = pixels.filter((pixel) => isInside(pixel) || onOutline.has(String(pixel))).map(voxelOf);
    return { meant: enclosed, enclosed };
  }
  const offCentre = (at: number, first: number, length: number): number =>
    Math.max(Math.abs(at - first - (length - 1) / 2) - 0.5, 0) / (length / 2);
  const middle = pixels.filter(([u, v]) => Math.hypot(offCentre(u, u0, width), offCentre(v, v0, height)) <= MIDDLE);
  return { meant: middle.map(voxelOf), enclosed: pixels.map(voxelOf) };
}

interface Crossing {
  readonly u: number;
  /** 1 going up, -1 going down: their sum to one side of a pixel is how often the polygon winds round it. */
  readonly turn: number;
}

/** Where a polygon crosses each row. */
function crossingsOf(polygon: readonly Pixel[]): Map<number, Crossing[]> {
  const rows = new Map<number, Crossing[]>();
  polygon.forEach(([u, v], i) => {
    const [nextU, nextV] = polygon[(i + 1) % polygon.length];
    for (let row = Math.min(v, nextV); row < Math.max(v, nextV); row++) {
      const crossing = { u: u + ((nextU - u) * (row - v)) / (nextV - v), turn: Math.sign(nextV - v) };
      rows.set(row, [...(rows.get(row) ?? []), crossing]);
    }
  });
  return rows;
}
