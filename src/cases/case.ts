import type { Correction } from '../formats/corrections.js';
import type { Grid } from '../volume/grid.js';
import type { Image } from '../volume/image.js';
import { asOnlyLabel, type LabelMasks } from '../volume/label-masks.js';
import type { Mask } from '../volume/mask.js';

/** One of several images of a scan, such as an MR sequence. */
export interface Channel {
  readonly name: string;
  readonly image: Image;
}

/** The labels that are corrected together in one trial. All three maps have the same keys, in rising order. */
export interface CaseLabels {
  /** A label without a name has its number as text. */
  readonly names: ReadonlyMap<number, string>;
  readonly reference: LabelMasks;
  readonly initial: LabelMasks;
}

/** A case in memory. Its volumes share `grid`, whose axes point along +L, +P and +S. */
export interface Case {
  readonly name: string;
  readonly grid: Grid;
  /** The image file's own grid or, without one, the reference file's. Slices are numbered and masks exported on it. */
  readonly fileGrid: Grid;
  readonly image: Image | null;
  /** Where the case has several images: all of them, of which `image` is the first. */
  readonly channels?: readonly Channel[];
  /** With `labels`, these two are the voxels that have any of them. */
  readonly reference: Mask;
  readonly initial: Mask;
  readonly labels?: CaseLabels;
  /** Without `labels`: the name of the one structure, where the suite or the reference gives it one. */
  readonly labelName?: string;
  /** Voxels that are neither scored nor corrected. The reference has none of them. */
  readonly ignored?: Mask;
  /** Step 0 is the editor's own prediction, and `initial` is empty. */
  readonly start?: 'editor';
  /** The corrected rules of reading that decided its voxels, where there are any. */
  readonly corrections?: readonly Correction[];
}

/** A case's masks by label. A binary case has the one label `ONLY_LABEL`. */
export const referenceLabels = ({ labels, reference }: Pick<Case, 'labels' | 'reference'>): LabelMasks =>
  labels?.reference ?? asOnlyLabel(reference);

export const initialLabels = ({ labels, initial }: Pick<Case, 'labels' | 'initial'>): LabelMasks =>
  labels?.initial ?? asOnlyLabel(initial);
