// What a picture of a slice, or the viewer, shows: masks and an interaction over a part of an image.
import { quantile, quantileByRank } from '../../src/base/summary-statistics.js';
import type { Interaction } from '../../src/editing/contract.js';
import { boxAround, growBox, joinBoxes, wholeBox, type Box } from '../../src/volume/box.js';
import { offsetOf, perAxis, voxelAt, voxelsIn, type Grid, type GridSize, type Voxel } from '../../src/volume/grid.js';
import type { Image } from '../../src/volume/image.js';
import { boundingBox, type Mask } from '../../src/volume/mask.js';
import { VIEW_AXES, type View } from '../../src/volume/view.js';

/** Colours that stand out on a grey image, and that colour-blind readers can tell apart. */
export const INK = {
  reference: '#f0e442',
  before: '#ffffff',
  mask: '#00c8ff',
  mended: '#2b6bff',
  broken: '#ff5a14',
  undone: '#00b07c',
  stroke: '#ff7ad9',
  ignored: '#b0b0b0',
} as const;

/** Greens and violets, which none of the inks above resembles. */
const LABEL_COLOURS = ['#7ee07a', '#b48cff', '#4fe0bd', '#dcc4ff', '#c2f0a8', '#8f9bff'];

export const labelColour = (label: number): string => LABEL_COLOURS[Math.abs(label) % LABEL_COLOURS.length];

export interface Layer {
  readonly name: string;
  readonly mask: Mask;
  /** As `#rrggbb`. */
  readonly colour: string;
  /** A `wide` outline still shows where a later one runs along it. A `bold` fill has a line around it, so that
   * single voxels show. A `shade` is a faint fill that the 3D view leaves out. */
  readonly style: 'outline' | 'wide' | 'dashed' | 'fill' | 'bold' | 'shade';
}

/** Another label of a label map, which slices show as a thin outline with its name. */
export interface Neighbour {
  readonly label: number;
  readonly name: string;
  readonly mask?: Mask;
  readonly reference?: Mask;
}

/** What the legend calls the two outlines of all neighbours. */
export const NEIGHBOUR_KEYS = { mask: 'other labels', reference: 'their reference' } as const;

/** The intensities that run from black to white: their width, and their middle. */
export interface Contrast {
  readonly window: number;
  readonly level: number;
}

/** The intensities within a box, made small for a page. */
export interface ImagePart {
  readonly box: Box;
  /** Every this-many-th voxel along each axis is kept. */
  readonly stride: GridSize;
  /** How many are kept along each axis. */
  readonly size: GridSize;
  /** An intensity is `lowest + step * code`. */
  readonly codes: Uint16Array;
  readonly lowest: number;
  readonly step: number;
  readonly contrast: Contrast;
}

export interface ChannelPart {
  readonly name: string;
  readonly image: ImagePart;
}

export interface Scene {
  readonly title?: string;
  /** Its axes point along +L, +P and +S, as a case's do. */
  readonly grid: Grid;
  /** Slices are numbered along this grid's axes; by default `grid`'s. */
  readonly fileGrid?: Grid;
  /** The part of the grid on show. */
  readonly box: Box;
  readonly image: ImagePart | null;
  /** Where the case has several images: all of them, for the viewer to switch between. */
  readonly channels?: readonly ChannelPart[];
  /** Later ones lie on top. */
  readonly layers: readonly Layer[];
  readonly neighbours?: readonly Neighbour[];
  readonly interaction?: Interaction;
}

const MARGIN_MM = 20;
const MOST_CODES = 1024;
export const MOST_IMAGE_VOXELS = 2 ** 22;
const SAMPLES = 20_000;
const OUTSIDE_VOXELS = 3;

/** The part of the grid that holds some boxes, with a margin around them. */
export function surroundings(boxes: readonly Box[], { size, spacingMm }: Grid): Box {
  if (boxes.length === 0) return wholeBox(size);
  const margin = perAxis((axis) => Math.ceil(MARGIN_MM / spacingMm[axis]));
  return growBox(joinBoxes(boxes), margin, size);
}

/** The part of the grid that holds some masks, with a margin around them. */
export const fieldOfView = (masks: readonly Mask[], grid: Grid): Box =>
  surroundings(
    masks.flatMap((mask) => boundingBox(mask) ?? []),
    grid,
  );

/** The strides that bring a box within `mostVoxels`, thinning the finest axis first. */
export function strideWithin(box: Box, { spacingMm }: Grid, mostVoxels: number): GridSize {
  const stride = perAxis(() => 1);
  while (voxelsIn(perAxis((axis) => Math.ceil(box.size[axis] / stride[axis]))) > mostVoxels) {
    const gapsMm = perAxis((axis) => (stride[axis] < box.size[axis] ? stride[axis] * spacingMm[axis] : Infinity));
    stride[gapsMm.indexOf(Math.min(...gapsMm))]++;
  }
  return stride;
}

function thinned(image: Image, { start }: Box, stride: GridSize, size: GridSize): Float32Array {
  const values = new Float32Array(voxelsIn(size));
  for (let z = 0, out = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      const row = offsetOf([start[0], start[1] + y * stride[1], start[2] + z * stride[2]], image.size);
      for (let x = 0; x < size[0]; x++) values[out++] = image.data[row + x * stride[0]];
    }
  }
  return values;
}

/** A contrast that spans all but the extreme hundredths, and stops short of white so that outlines stand out. */
function contrastOf(values: Float32Array): Contrast | null {
  const gap = Math.ceil(values.length / SAMPLES);
  const sample = Float32Array.from({ length: Math.floor(values.length / gap) }, (_, index) => values[index * gap]);
  const sorted = sample.filter(Number.isFinite).sort();
  const [low, high] = [0.01, 0.99].map((share) => quantileByRank(sorted.length, share, (rank) => sorted[rank]));
  const window = 1.35 * (high - low);
  return window > 0 ? { window, level: low + window / 2 } : null;
}

/** A contrast for telling an object from what lies around it, which starts no lower than `whole`. */
export function contrastAround({ data }: Image, { runs }: Mask, whole: Contrast): Contrast {
  const [inside, outside]: number[][] = [[], []];
  for (let i = 0; i < runs.length; i += 2 * Math.ceil(runs.length / SAMPLES)) {
    inside.push(data[runs[i]], data[(runs[i] + runs[i + 1]) >> 1]);
    outside.push(data[runs[i] - OUTSIDE_VOXELS], data[runs[i + 1] - 1 + OUTSIDE_VOXELS]);
  }
  const [own, around] = [inside, outside].map((values) => values.filter(Number.isFinite));
  const low = Math.min(quantile(own, 0.05), quantile(around, 0.2));
  const span = Math.max(quantile(own, 0.98), quantile(around, 0.8)) - low;
  const [black, white] = [Math.min(low, Math.max(low - 0.7 * span, whole.level - whole.window / 2)), low + 1.7 * span];
  return span > 0 ? { window: white - black, level: (black + white) / 2 } : whole;
}

/** Cuts a box out of an image, with at most 1,024 grey levels and `mostVoxels` voxels. */
export function imagePart(image: Image, grid: Grid, box: Box, mostVoxels = MOST_IMAGE_VOXELS): ImagePart {
  const stride = strideWithin(box, grid, mostVoxels);
  const size = perAxis((axis) => Math.ceil(box.size[axis] / stride[axis]));
  const values = thinned(image, box, stride, size);
  let [lowest, highest, whole] = [Infinity, -Infinity, true];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    lowest = Math.min(lowest, values[i]);
    highest = Math.max(highest, values[i]);
    whole &&= Number.isInteger(values[i]);
  }
  if (!(highest > lowest)) [lowest, highest] = Number.isFinite(lowest) ? [lowest, lowest + 1] : [0, 1];
  const contrast = contrastOf(values) ?? { window: highest - lowest, level: (lowest + highest) / 2 };
  // A few extreme voxels, such as metal or padding, must not use up the grey levels.
  lowest = Math.max(lowest, Math.floor(contrast.level - 4 * contrast.window));
  highest = Math.min(highest, contrast.level + 4 * contrast.window);
  const finest = (highest - lowest) / (MOST_CODES - 1);
  const step = whole ? Math.ceil(finest) : finest;
  const codes = new Uint16Array(values.length);
  for (let i = 0; i < codes.length; i++) codes[i] = Math.max(Math.min(values[i], highest) - lowest, 0) / step + 0.5;
  return { box, stride, size, codes, lowest, step, contrast };
}

/** A scene that shows its layers and their surroundings. */
export function sceneOf(parts: Omit<Scene, 'box' | 'image'> & { image?: Image | null; box?: Box }): Scene {
  const { title, grid, fileGrid, image, channels, layers, neighbours, interaction } = parts;
  const masks = layers.map(({ mask }) => mask);
  const box = parts.box ?? fieldOfView(masks, grid);
  const part = image ? imagePart(image, grid, box) : null;
  return { title, grid, fileGrid, box, image: part, channels, layers, neighbours, interaction };
}

/** A voxel of the mask that lies amid its runs; null for an empty mask. */
export function middleVoxel({ runs, size }: Mask): Voxel | null {
  const run = 2 * Math.floor(runs.length / 4);
  return runs.length > 0 ? voxelAt(Math.floor((runs[run] + runs[run + 1] - 1) / 2), size) : null;
}

/** Whether each stroke is two opposite corners. */
export const isBox = ({ kind }: Interaction): boolean => ['box', 'box3d'].includes(kind);

/** A voxel amid what an interaction points at. */
export function strokeFocus(interaction: Interaction): Voxel {
  const {
    marks,
    strokes: [{ voxels, closed }],
  } = interaction;
  if (marks.length > 0) return marks[0];
  if (!isBox(interaction) && !closed) return voxels[voxels.length >> 1];
  const { start, size } = boxAround(voxels);
  const isAcross = (axis: number): boolean => axis === VIEW_AXES[interaction.view][2];
  return perAxis((axis) => (isAcross(axis) ? interaction.slice : start[axis] + (size[axis] >> 1)));
}

/** Where to look first: at the interaction or, without one, at the first layer that holds anything. */
export function focusOf({ interaction, layers, box }: Scene): Voxel {
  if (interaction) return strokeFocus(interaction);
  return (
    layers.map(({ mask }) => middleVoxel(mask)).find((voxel) => voxel !== null) ??
    perAxis((axis) => box.start[axis] + (box.size[axis] >> 1))
  );
}

/** One slice of a box. */
export function sliceOfBox({ start, size }: Box, view: View, slice: number): Box {
  const across = VIEW_AXES[view][2];
  return {
    start: perAxis((axis) => (axis === across ? slice : start[axis])),
    size: perAxis((axis) => (axis === across ? 1 : size[axis])),
  };
}
