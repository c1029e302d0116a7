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
  background: {
    padding: "a label map's background is its PixelPaddingValue",
    zero: "a label map's background is 0",
  },
  nifti: {
    sform: 'the sform gives the geometry',
    qform: 'the qform gives the geometry',
    pixdim: 'pixdim gives the spacing',
  },
  geometry: {
    own: "a segmentation's header says where its voxels lie",
    reference: "a segmentation's voxels lie where those of its reference do",
  },
} as const;

export type Question = keyof typeof CONVENTIONS;

/** The user's answers. They hold for every file of a case. */
export type Assumptions = { readonly [Key in Question]?: keyof (typeof CONVENTIONS)[Key] };

/** How a reader answered a question that a file left open. `reason` is a clause in lower case. */
export type Choice = {
  [Key in Question]: { readonly question: Key; readonly answer: NonNullable<Assumptions[Key]>; readonly reason: string };
}[Question];

/** The user's answer to a question, or else the reader's own. */
export function choose<Key extends Question>(
  question: Key,
  assume: Assumptions | undefined,
  answer: NonNullable<Assumptions[Key]>,
  reason: string,
): Choice {
  const given = assume?.[question];
  return (given ? { question, answer: given, reason: '--assume says so' } : { question, answer, reason }) as Choice;
}

export const answersTo = (question: Question): string[] => Object.keys(CONVENTIONS[question]);

export const meaningOf = ({ question, answer }: Choice): string =>
  (CONVENTIONS[question] as Record<string, string>)[answer];
