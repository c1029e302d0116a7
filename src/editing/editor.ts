// The public module `segsim/editor`: the contract, and the helpers that editors may use.
import type * as contract from './contract.js';
import type { EditorOptions, Gesture, LabelArray, SliceGesture } from './contract.js';

// An editor may handle the five slice gestures in a complete table or switch, which a sixth would break. So they are
// the default here, and an editor that takes `box3d` says so: `Editor<Options, AnyGesture>`.
export type Interaction<Kind extends Gesture = SliceGesture> = contract.Interaction<Kind>;
export type EditorSession<
  Kind extends Gesture = SliceGesture,
  Voxels extends LabelArray = Uint8Array,
> = contract.EditorSession<Kind, Voxels>;
export type Editor<
  Options extends EditorOptions = EditorOptions,
  Kind extends Gesture = SliceGesture,
  Voxels extends LabelArray = Uint8Array,
> = contract.Editor<Options, Kind, Voxels>;
export type {
  EditContext,
  EditorCase,
  EditorImage,
  EditorOptions,
  EditResult,
  Gesture as AnyGesture,
  SliceGesture as Gesture,
  Intent,
  LabelArray,
  OptionRange,
  Patch,
  Stroke,
} from './contract.js';
export { gestureMask, intensityWindow, promptsSoFar } from './prompts.js';
export { lowerEnvelope, squaredDistanceTransform } from '../kernels/distance-transform.js';
export { boxAround, growBox, type Box } from '../volume/box.js';
export { offsetOf, type GridSize, type PointLpsMm, type SpacingMm, type Voxel } from '../volume/grid.js';
export type { VoxelArray } from '../volume/image.js';
export { inViewOrder, pixelOf, VIEW_AXES, voxelInSlice, type Pixel, type View } from '../volume/view.js';
