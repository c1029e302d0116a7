// What a metamorphic relation is, built in or a user's own. docs/metamorphic-testing.md describes it for authors.
import type { Interaction } from '../../editing/contract.js';
import type { Box } from '../../volume/box.js';
import type { Axis, Grid } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import type { Mask } from '../../volume/mask.js';
import { VIEW_AXES, viewsOf, type View } from '../../volume/view.js';
import type { Part } from './parts.js';
import type { Warp } from './warp.js';

export const FAMILIES = ['exact', 'image', 'object'] as const;
export type Family = (typeof FAMILIES)[number];

/** An input of the program under test, before any change. */
export interface SourceScene {
  readonly seed: number;
  readonly grid: Grid;
  readonly image: Image | null;
  /** The lesion, organ or character. */
  readonly object: Mask;
  /** The parts of the object that are worth changing. */
  parts(): readonly Part[];
  /** What an editor is asked to do; null for a classifier. */
  readonly edit: {
    readonly interaction: Interaction;
    /** Holds the strokes, and the mask before and after the edit. */
    readonly extent: Box;
    /** The views in which the editor may be used. */
    readonly views: readonly View[];
    /** Whether the editor's answer depends on the image. */
    readonly usesImage: boolean;
  } | null;
}

/** One way to alter a scene. The warp comes first; masks, strokes and the expected result all follow it. */
export interface Change {
  /** For people: "rotate by 5°". */
  readonly label: string;
  readonly warp?: Warp;
  filter?(image: Image, grid: Grid): Image;
  redraw?(interaction: Interaction, grid: Grid): Interaction;
  /** The result has to agree voxel for voxel. By default it has to in the exact family, and only there. */
  readonly exact?: boolean;
  /** It moves the stroke onto a face of the grid and cuts the object off there, so only signs of a wrong bound count. */
  readonly cuts?: boolean;
  /** The same change at a share (0..1) of its strength. */
  scaled?(share: number): Change;
}

/** Changes that exclude each other, such as the three levels of one blur. */
export type Factor = readonly Change[];

export interface Relation {
  readonly name: string;
  readonly family: Family;
  /** None where the relation does not apply. A combined case takes one change from each factor. */
  factors(scene: SourceScene): readonly Factor[];
}

/** A factor with one change per amount, each of which can be made milder. */
export function levels(amounts: readonly number[], changeBy: (amount: number) => Change): Factor {
  const level = (amount: number): Change => ({
    ...changeBy(Number(amount.toFixed(3))),
    scaled: (share) => level(share * amount),
  });
  return amounts.map(level);
}

export const AXIS_NAMES = ['x', 'y', 'z'] as const;

/** The two axes within the stroke's slice, or the picture's, and then the axis across it. */
export const planeOf = ({ edit, grid }: SourceScene): readonly [u: Axis, v: Axis, across: Axis] =>
  VIEW_AXES[edit?.interaction.view ?? viewsOf(grid.size)[0]];
