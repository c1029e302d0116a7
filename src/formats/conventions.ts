// Where a file can be read in more than one way, its reader chooses, and `--assume` overrules the choice.

/** Each question, with what its answers mean. */
export const CONVENTIONS = {
  contours: {
    outline: 'a pixel is inside if a contour encloses its centre',
    'through-centres': 'the pixels that a contour passes through are inside too',
  },
  overlaps: {
    union: 'contours that overlap are joined, and one wholly within another is a hole',
    xor: 'what two contours both enclose is outside',
  },
  slices: {
    positions: "a SEG's slices are as far apart as its frames' positions show",
    stated: "a SEG's slices are as far apart as SpacingBetweenSlices says",
  },
  frames: {
    packed: "a SEG's frames of one bit follow each other without padding",
    padded: "each of a SEG's frames of one bit starts a new byte",
  },
  background: {
    padding: "a label map's background is its PixelPaddingValue",
    zero: "a label map's background is 0",
  },
  nifti: {
    sform: 'the sform gives the geometry',
    qform: 'the qform gives the geometry',
    pixdim: 'pixdim gives the spacing',
  },
  minc: {
    ras: "a MINC file's coordinates are RAS, as the format defines them",
    lps: "a MINC file's coordinates are LPS, as ITK writes them",
  },
  geometry: {
    own: "each mask's header says where its voxels lie",
    reference: "a segmentation's voxels lie where those of its reference do",
    image: "each mask's voxels lie where those of the image do",
  },
} as const;

export type Question = keyof typeof CONVENTIONS;

/** The user's answers. They hold for every file of a case. */
export type Assumptions = { readonly [Key in Question]?: keyof (typeof CONVENTIONS)[Key] };

/** How a reader answered a question that a file left open, and why. */
export interface Choice {
  readonly question: Question;
  readonly answer: string;
  readonly reason: string;
}

export const answersTo = (question: Question): string[] => Object.keys(CONVENTIONS[question]);

export const meaningOf = ({ question, answer }: Choice): string =>
  (CONVENTIONS[question] as Record<string, string>)[answer];
