// What a picture of a slice, or the viewer, shows: masks and an interaction over a part of an image.
import type { Interaction } from '../../src/editing/contract.js';
import { boxAround, growBox, joinBoxes, wholeBox, type Box } from '../../src/volume/box.js';
import { perAxis, voxelAt, type Grid, type Voxel } from '../../src/volume/grid.js';
import type { Image } from '../../src/volume/image.js';
import { boundingBox, type Mask } from '../../src/volume/mask.js';
import { VIEW_AXES, type View } from '../../src/volume/view.js';
import { imagePart, type ImagePart } from './image-part.js';

export * from './image-part.js';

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
