// One description for each measure. Every list of measures follows from these.

export interface MeasureDescription {
  /** What a chart or a table calls it, without its unit. */
  readonly label: string;
  /** Empty for a share or a count. */
  readonly unit: '' | 'mm' | 'mm²' | 'mm³';
  readonly better: 'higher' | 'lower';
  /** Its value where both masks are empty. */
  readonly bothEmpty: 0 | 1;
  /** Its value where only that mask is empty: a fixed one, none, or what its formula gives. */
  readonly emptySegmentation: 0 | null | 'formula';
  readonly emptyReference: 0 | null | 'formula';
  /** `common`: `measure` gives it by default. `all`: with `--all`. `objects`: with `--objects`. `step`: runs record it. */
  readonly lists: readonly MeasureList[];
}

type MeasureList = 'common' | 'all' | 'objects' | 'step';

const ALWAYS_DEFINED = { emptySegmentation: 'formula', emptyReference: 'formula' } as const;
const NEEDS_REFERENCE = { emptySegmentation: 'formula', emptyReference: null } as const;
const NEEDS_BOTH = { emptySegmentation: null, emptyReference: null } as const;
const ZERO_WITHOUT_BOTH = { emptySegmentation: 0, emptyReference: 0 } as const;

/** From 0 to 1, which is perfect. */
const AGREEMENT = { unit: '', better: 'higher', bothEmpty: 1, lists: ['all'] } as const;
/** From 0, which is perfect. */
const DEVIATION = { unit: '', better: 'lower', bothEmpty: 0, lists: ['all'] } as const;
const DISTANCE = { ...DEVIATION, ...NEEDS_BOTH, unit: 'mm' } as const;
const OF_OBJECTS = { ...ALWAYS_DEFINED, lists: ['objects'] } as const;
const AT_EVERY_STEP = { lists: ['common', 'all', 'step'] } as const;

export const MEASURES = {
  dice: { label: 'Dice', ...AGREEMENT, ...ALWAYS_DEFINED, ...AT_EVERY_STEP },
  jaccard: { label: 'Overlap (Jaccard)', ...AGREEMENT, ...ALWAYS_DEFINED, ...AT_EVERY_STEP },
  hausdorff: { label: 'Hausdorff distance', ...DISTANCE, ...AT_EVERY_STEP },
  hd95: { label: '95% Hausdorff distance', ...DISTANCE, ...AT_EVERY_STEP },
  assd: { label: 'Mean surface distance', ...DISTANCE, ...AT_EVERY_STEP },
  nsd: { label: 'Surface Dice (NSD)', ...AGREEMENT, ...ZERO_WITHOUT_BOTH, ...AT_EVERY_STEP },
  avd: { label: 'Volume difference', ...DEVIATION, ...ALWAYS_DEFINED, unit: 'mm³', lists: ['common', 'all'] },
  tpvf: { label: 'True positive volume fraction', ...AGREEMENT, ...NEEDS_REFERENCE },
  fpvf: { label: 'False positive volume fraction', ...DEVIATION, ...ALWAYS_DEFINED },
  anvd: { label: 'Relative volume difference', ...DEVIATION, ...NEEDS_REFERENCE },
  region_hausdorff: { label: 'Hausdorff distance of the regions', ...DISTANCE },
  hd95_pooled: { label: 'Pooled 95% Hausdorff distance', ...DISTANCE },
  rmssd: { label: 'Root mean square surface distance', ...DISTANCE },
  pmme: { label: 'Mean distance to the reference', ...DISTANCE },
  pmmse: { label: 'Mean squared distance to the reference', ...DISTANCE, unit: 'mm²' },
  pfom: { label: "Pratt's figure of merit", ...AGREEMENT, ...NEEDS_BOTH },
  adbd: { label: 'Difference in mean depth', ...DISTANCE },
  odi: { label: 'Over-detection index', ...DISTANCE },
  udi: { label: 'Under-detection index', ...DISTANCE },
  sodi: { label: 'Scaled over-detection index', ...DISTANCE, unit: '' },
  sudi: { label: 'Scaled under-detection index', ...DISTANCE, unit: '' },
  pad: { label: 'Difference in principal variance', ...DISTANCE, unit: 'mm²' },
  baddeley: { label: "Baddeley's distance", ...DISTANCE },
  surface_dice: { label: 'Surface Dice by area', ...AGREEMENT, ...ZERO_WITHOUT_BOTH },
  objects_found: { label: 'Objects found', ...AGREEMENT, ...OF_OBJECTS, bothEmpty: 0 },
  objects_missed: { label: 'Objects missed', ...DEVIATION, ...OF_OBJECTS },
  objects_false: { label: 'False objects', ...DEVIATION, ...OF_OBJECTS },
  object_f1: { label: 'F1 score of objects', ...AGREEMENT, ...OF_OBJECTS },
  largest_error_mm3: { label: 'Largest error', ...DEVIATION, ...ALWAYS_DEFINED, unit: 'mm³', lists: ['step'] },
} as const satisfies Record<string, MeasureDescription>;

export type AnyMeasureKey = keyof typeof MEASURES;

type KeyIn<List extends MeasureList> = {
  [Key in AnyMeasureKey]: List extends (typeof MEASURES)[Key]['lists'][number] ? Key : never;
}[AnyMeasureKey];

export const describeMeasure = (key: AnyMeasureKey): MeasureDescription => MEASURES[key];

const keysIn = <List extends MeasureList>(list: List): readonly KeyIn<List>[] =>
  (Object.keys(MEASURES) as AnyMeasureKey[]).filter((key): key is KeyIn<List> =>
    describeMeasure(key).lists.includes(list),
  );

export const COMMON_MEASURES = keysIn('common');
export const ALL_MEASURES = keysIn('all');
export const OBJECT_MEASURES = keysIn('objects');
export const STEP_MEASURES = keysIn('step');

export type MeasureKey = KeyIn<'all'>;
/** Whatever `measure` can give. */
export type PairMeasureKey = KeyIn<'all' | 'objects'>;
export type StepMeasureKey = KeyIn<'step'>;

/** Values by key. Null stands for a value that an empty mask leaves undefined. */
export type Measures<Key extends string = MeasureKey> = Readonly<Record<Key, number | null>>;
export type StepMeasures = Measures<StepMeasureKey>;

export const higherIsBetter = (key: AnyMeasureKey): boolean => MEASURES[key].better === 'higher';

/** Its label with its unit, such as "Hausdorff distance (mm)". */
export function measureTitle(key: AnyMeasureKey): string {
  const { label, unit } = MEASURES[key];
  return unit ? `${label} (${unit})` : label;
}
