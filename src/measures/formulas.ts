// Every measure as a line over what is known of a pair of masks. docs/measures.md states each in words.
import { inMm, PERCENTILE, type Distances, type SurfaceFigures } from './distances.js';
import { describeMeasure, type PairMeasureKey, type Measures } from './keys.js';
import type { ObjectCounts } from './objects.js';

export interface MeasureSettings {
  /** The distance up to which `nsd` and `surface_dice` count a boundary as right. Default 2. */
  readonly toleranceMm?: number;
  /** The exponent n of `sodi` and `sudi`. Default 2. */
  readonly odetExponent?: number;
  /** Their scale d_TH. By default the largest distance that enters `odi` or `udi`. */
  readonly odetScaleMm?: number;
  /** The Jaccard index from which two objects may be matched. Default 0.1. */
  readonly match?: number;
}

export const DEFAULT_TOLERANCE_MM = 2;
export const DEFAULT_MATCH = 0.1;

/** The distance up to which `nsd` counts a voxel, with slack for rounding. */
export const nearMmOf = ({ toleranceMm = DEFAULT_TOLERANCE_MM }: MeasureSettings): number => toleranceMm + 1e-6;

/** What the measures of a step need to know of the segmentation S and the reference R. */
export interface PairFacts {
  readonly segVoxels: number;
  readonly refVoxels: number;
  readonly sharedVoxels: number;
  surfaces(): SurfaceFigures;
}

/** What the other measures need besides. Each part is worked out when it is first asked for. */
export interface FullPairFacts extends PairFacts {
  /** From each voxel of ∂S to ∂R. */
  forward(): Distances;
  /** From each voxel of ∂R to ∂S. */
  backward(): Distances;
  pooled(): Distances;
  readonly gridVoxels: number;
  readonly voxelMm3: number;
  /** From the boundary of S \ R to ∂R. */
  over(): Distances;
  /** From the boundary of R \ S to ∂S. */
  under(): Distances;
  regionHausdorffMm(): number;
  baddeleyMm(): number;
  surfaceDice(toleranceMm: number): number;
  objects(): ObjectCounts;
  meanDepthsMm(): readonly [seg: number, ref: number];
  principalVariancesMm2(): readonly [seg: number, ref: number];
}

type Formula<Known> = (known: Known, settings: MeasureSettings) => number;

const squared = (mm: number): number => mm * mm;
const gap = ([a, b]: readonly [number, number]): number => Math.abs(a - b);

function scaledOdet(distances: Distances, c: FullPairFacts, settings: MeasureSettings): number {
  const { odetExponent = 2, odetScaleMm = Math.max(c.over().largest, c.under().largest) } = settings;
  return distances.meanOf((mm) => (mm / odetScaleMm) ** odetExponent);
}

export const STEP_FORMULAS = {
  dice: (c) => (2 * c.sharedVoxels) / (c.segVoxels + c.refVoxels),
  jaccard: (c) => c.sharedVoxels / (c.segVoxels + c.refVoxels - c.sharedVoxels),
  hausdorff: (c) => c.surfaces().largestMm,
  hd95: (c) => Math.max(c.surfaces().forward95Mm, c.surfaces().backward95Mm),
  assd: (c) => c.surfaces().meanMm,
  nsd: (c) => c.surfaces().nearShare,
} satisfies Partial<Record<PairMeasureKey, Formula<PairFacts>>>;

export const FORMULAS: Record<PairMeasureKey, Formula<FullPairFacts>> = {
  ...STEP_FORMULAS,
  avd: (c) => Math.abs(c.segVoxels - c.refVoxels) * c.voxelMm3,
  anvd: (c) => Math.abs(c.segVoxels - c.refVoxels) / c.refVoxels,
  tpvf: (c) => c.sharedVoxels / c.refVoxels,
  fpvf: (c) => (c.segVoxels - c.sharedVoxels) / Math.max(c.gridVoxels - c.refVoxels, 1),
  region_hausdorff: (c) => c.regionHausdorffMm(),
  hd95_pooled: (c) => c.pooled().quantile(PERCENTILE),
  rmssd: (c) => Math.sqrt(c.pooled().meanOf(squared)),
  pmme: (c) => c.forward().meanOf(inMm),
  pmmse: (c) => c.forward().meanOf(squared),
  pfom: (c) => c.forward().sumOf((mm) => 1 / (1 + squared(mm) / 9)) / Math.max(c.forward().count, c.backward().count),
  adbd: (c) => gap(c.meanDepthsMm()),
  odi: (c) => c.over().meanOf(inMm),
  udi: (c) => c.under().meanOf(inMm),
  sodi: (c, settings) => scaledOdet(c.over(), c, settings),
  sudi: (c, settings) => scaledOdet(c.under(), c, settings),
  pad: (c) => gap(c.principalVariancesMm2()),
  baddeley: (c) => c.baddeleyMm(),
  surface_dice: (c, { toleranceMm = DEFAULT_TOLERANCE_MM }) => c.surfaceDice(toleranceMm),
  objects_found: (c) => c.objects().found,
  objects_missed: (c) => c.objects().missed,
  objects_false: (c) => c.objects().spurious,
  object_f1: (c) => (2 * c.objects().found) / (2 * c.objects().found + c.objects().missed + c.objects().spurious),
};

/** The values of some formulas, with the rules for empty masks. */
export function evaluate<Key extends PairMeasureKey, Known extends PairFacts>(
  formulas: Record<Key, Formula<Known>>,
  keys: readonly Key[],
  known: Known,
  settings: MeasureSettings,
): Measures<Key> {
  const valueOf = (key: Key): number | null => {
    if (known.segVoxels > 0 && known.refVoxels > 0) return formulas[key](known, settings);
    const { bothEmpty, emptySegmentation, emptyReference } = describeMeasure(key);
    if (known.segVoxels === known.refVoxels) return bothEmpty;
    const rule = known.refVoxels > 0 ? emptySegmentation : emptyReference;
    return rule === 'formula' ? formulas[key](known, settings) : rule;
  };
  return Object.fromEntries(keys.map((key) => [key, valueOf(key)])) as Measures<Key>;
}
