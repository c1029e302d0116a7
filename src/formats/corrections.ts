// Rules by which a file now gives other voxels than it did in an earlier release. A reader names those that decided its
// result and a run stores them, so the gate can tell a corrected reader from a changed file. The keys never change.

const CORRECTIONS = {
  'contours-through-centres': "the pixels on rt-utils' contours now count as inside",
  'contours-joined': 'contours that overlap are now joined, and no longer cancel each other',
  'contour-types': 'contours of the type INTERPOLATED_PLANAR are now filled',
  'contour-planes': 'with --resample, each slice now takes its nearest contour plane',
  'seg-background': "a label map's PixelPaddingValue is now its background",
  'seg-padded-frames': 'frames that are padded to whole bytes are now read as such',
  'seg-slices': "a SEG's slices now follow its frames' positions where SpacingBetweenSlices contradicts them",
  'series-in-parts': 'one file of an enhanced series now stands for the whole series',
  'character-set': 'names in Korean and Chinese character sets are now decoded',
  'nifti-names': "the labels' names in a NIfTI extension are now read",
  'nifti-pixdim': 'pixdim now gives the spacing where the only form is an sform with unit steps',
  'slicer-layers': 'a segment without a Layer field is now in the layer of its index',
  'slicer-empty': "Slicer's empty segmentation no longer adds a voxel to the grid",
  'named-probabilities': 'a name now picks its own layer of probabilities',
  'same-names': 'segments of one name are no longer joined',
  'ignore-label': "nnU-Net's ignore label is now neither scored nor corrected",
} as const;

/** Rises with each correction, so that what was kept of an earlier reading of a file is not used again. */
export const READERS_REVISION = Object.keys(CORRECTIONS).length;

export type Correction = keyof typeof CORRECTIONS;

/** The corrections that a case has `now` and did not have `before`, each as a clause. Empty if there are none. */
export const newCorrections = (before: readonly string[] = [], now: readonly string[] = []): string[] =>
  now.filter((key) => !before.includes(key)).map((key) => CORRECTIONS[key as Correction] ?? key);
