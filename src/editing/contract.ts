// What an editor under test is given, and what it answers. docs/editors.md describes it for authors.
import type { NdArray } from 'ndarray';
import type { LabelArray } from '../formats/label-array.js';
import type { Box } from '../volume/box.js';
import type { Axis, GridSize, PointLpsMm, SpacingMm, Voxel } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import type { View } from '../volume/view.js';

/** The gestures that are drawn within one slice. */
export const SLICE_GESTURES = ['sketch', 'click', 'scribble', 'box', 'lasso'] as const;
export type SliceGesture = (typeof SLICE_GESTURES)[number];

export const GESTURES = [...SLICE_GESTURES, 'box3d'] as const;
export type Gesture = (typeof GESTURES)[number];

export type Intent = 'add' | 'remove';

export interface Stroke {
  readonly closed: boolean;
  readonly voxels: readonly Voxel[];
  /** The voxels' centres in patient space. */
  readonly points_mm: readonly PointLpsMm[];
}

/**
 * One input by the user. A click is a stroke of one voxel. A box or a box3d is a stroke of two opposite corners, both
 * included. A box3d gives its middle axial slice as its `view`, `axis` and `slice`.
 */
export interface Interaction<Kind extends Gesture = Gesture> {
  readonly kind: Kind;
  readonly intent: Intent;
  readonly view: View;
  /** The axis across the slice, and the slice's index along it, in the volumes that the editor was given. */
  readonly axis: Axis;
  readonly slice: number;
  /** A stroke's voxels belong to the region to change. */
  readonly strokes: readonly Stroke[];
  /** Voxels deep inside the region to change, which tell the side of the strokes that is meant. May be empty. */
  readonly marks: readonly Voxel[];
  /** The label to add or remove. Only an editor that says `labels: true` gets it. */
  readonly label?: number;
  /** From a user who gives one input for each label in rounds: the round from 1, and whether this input ends it. */
  readonly round?: { readonly number: number; readonly last: boolean };
}

export type { LabelArray };

/** One of the images of a case, such as an MR sequence. */
export interface EditorImage {
  readonly name: string;
  readonly image: VoxelArray;
  readonly imageView: NdArray<VoxelArray>;
}

export type OptionValue = string | number | boolean;
export type EditorOptions = Readonly<Record<string, OptionValue>>;
/** The least and the most that a number may be. */
export type OptionRange = readonly [least: number, most: number];

/** A case as an editor sees it. Arrays cover the whole grid with x fastest; views are indexed `get(x, y, z)`. */
export interface EditorCase<Options extends EditorOptions = EditorOptions, Voxels extends LabelArray = Uint8Array> {
  readonly case: string;
  readonly seed: number;
  readonly size: GridSize;
  /** In mm. */
  readonly spacing: SpacingMm;
  readonly origin: PointLpsMm;
  readonly direction: readonly number[];
  readonly image: VoxelArray | null;
  readonly imageView: NdArray<VoxelArray> | null;
  /** Where the case names its channels: all of them, of which `image` is the first. */
  readonly images?: readonly EditorImage[];
  /** The name of each label. Only an editor that says `labels: true` gets them. */
  readonly labels?: Readonly<Record<number, string>>;
  /** The initial mask, 0 or 1; or the label map, for an editor that says `labels: true`. */
  readonly mask: Voxels;
  readonly maskView: NdArray<Voxels>;
  /** The editor's defaults, overridden by the suite and the command line. */
  readonly options: Options;
}

export interface EditContext<Voxels extends LabelArray = Uint8Array> {
  /** From 1. */
  readonly step: number;
  /** The user took the previous edit back. An editor with a memory drops that input. */
  readonly undo: boolean;
  /** The mask is not this session's own last answer. An editor that keeps a copy of it loads it again. */
  readonly maskReplaced?: boolean;
  /** The smallest box that holds the current mask; null where it is empty. */
  readonly maskBox: Box | null;
  readonly maskView: NdArray<Voxels>;
  /** The interaction's slice, indexed `get(u, v)` by the two remaining axes in their order. */
  readonly maskSlice: NdArray<Voxels>;
  readonly imageSlice: NdArray<VoxelArray> | null;
}

/** New values for the voxels of a box, x fastest. The mask outside the box stays as it was. */
export interface Patch<Voxels extends LabelArray = Uint8Array> extends Box {
  readonly data: Voxels;
}

/** The whole new mask, only the box that changed, or 'refused', which keeps the mask and is no failure. */
export type EditResult<Voxels extends LabelArray = Uint8Array> = Voxels | NdArray<Voxels> | Patch<Voxels> | 'refused';

export interface EditorSession<Kind extends Gesture = Gesture, Voxels extends LabelArray = Uint8Array> {
  /** A promise that `edit` neither changes nor keeps the mask that it is given, so one array serves all steps. */
  readonly borrowsMask?: boolean;
  /** `mask` is the editor's own copy of the current mask: it may change it and return it. */
  edit(
    mask: Voxels,
    interaction: Interaction<Kind>,
    context: EditContext<Voxels>,
  ): EditResult<Voxels> | Promise<EditResult<Voxels>>;
  /** The editor's own prediction, without any prompt. It is called first, and only with `start: editor`. */
  start?(): EditResult<Voxels> | Promise<EditResult<Voxels>>;
  /** Also called after an exception. */
  close?(): void | Promise<void>;
}

/** The default export of an editor's module. */
export interface Editor<
  Options extends EditorOptions = EditorOptions,
  Kind extends Gesture = Gesture,
  Voxels extends LabelArray = Uint8Array,
> {
  readonly name: string;
  readonly version?: string;
  readonly accepts: readonly Kind[];
  /** If true, a case without an image is refused before the run starts. */
  readonly needsImage?: boolean;
  /** If true, it gets and returns a label map. Otherwise it gets one binary mask, in a session for each label. */
  readonly labels?: boolean;
  /** If true, its sessions have `start`. */
  readonly start?: boolean;
  /** If false, it works from its prompts alone, and each answer is a whole new segmentation. */
  readonly takesMask?: boolean;
  /** If true, it changes only the prompt's slice. */
  readonly slicewise?: boolean;
  /** Every option with its default. Where this is given, any other option is refused before the run starts. */
  readonly options?: Options;
  /** For options that are numbers. A value outside its range is refused before the run starts. */
  readonly ranges?: { readonly [Option in keyof Options]?: OptionRange };
  open(editorCase: EditorCase<Options, Voxels>): EditorSession<Kind, Voxels> | Promise<EditorSession<Kind, Voxels>>;
}
