// The choices that a user has, apart from the code behind them, so that the command line can list them at no cost.
import type { MeasureKey } from '../../measures/keys.js';

/** The learners whose model is one tree or one list of rules. */
export const RULE_LEARNER_NAMES = ['c45', 'part', 'ripper', 'cart'] as const;
export const LEARNER_NAMES = [...RULE_LEARNER_NAMES, 'forest'] as const;
export type LearnerName = (typeof LEARNER_NAMES)[number];

export const SELECTIONS = ['none', 'cfs', 'wrapper'] as const;
export type Selection = (typeof SELECTIONS)[number];

export const POLICIES = ['majority', 'latest'] as const;
export type Policy = (typeof POLICIES)[number];

export const PAPER_FAMILY_NAMES = ['simple', 'geometric', 'all'] as const;
export const FAMILY_NAMES = [...PAPER_FAMILY_NAMES, 'structure'] as const;
export type Family = (typeof FAMILY_NAMES)[number];

const SIMPLE: readonly MeasureKey[] = ['avd', 'anvd', 'dice', 'jaccard', 'tpvf', 'fpvf'];
// prettier-ignore
const GEOMETRIC: readonly MeasureKey[] = [
  'adbd', 'region_hausdorff', 'baddeley', 'pmme', 'pmmse', 'pfom', 'odi', 'udi', 'sodi', 'sudi', 'pad', 'rmssd',
];

export const STRUCTURE_KEYS = [
  'worst_label_dice',
  'missed_objects',
  'invented_objects',
  'largest_error_mm3',
  'largest_error_share',
  'changed_mm3',
  'errors',
  'error_slices',
] as const;
export type StructureKey = (typeof STRUCTURE_KEYS)[number];

/** What a model can know of a pair of masks. */
export type AttributeKey = MeasureKey | StructureKey;

export const isStructureKey = (name: string): name is StructureKey => STRUCTURE_KEYS.some((key) => key === name);

/** `all` stands for the 18 measures of the learned-oracle paper, which are its two families together. */
export const FAMILIES: Readonly<Record<Family, readonly AttributeKey[]>> = {
  simple: SIMPLE,
  geometric: GEOMETRIC,
  all: [...SIMPLE, ...GEOMETRIC],
  structure: ['dice', ...STRUCTURE_KEYS],
};

export interface TrainingSettings {
  readonly learner: LearnerName;
  /** The fewest training rows that a leaf or rule may stand on. */
  readonly minLeaf: number;
  /** Unless this is set, a forest chooses its own `minLeaf`. */
  readonly isLeafFixed?: boolean;
  readonly attributes: Family;
  readonly select: Selection;
  readonly seed: number;
  /** The share of its verdicts that have to be right. The oracle leaves the other masks to a person. */
  readonly precision?: number;
}

export const TRAINING_DEFAULTS: TrainingSettings = {
  learner: 'c45',
  minLeaf: 4,
  attributes: 'all',
  select: 'none',
  seed: 1,
};

export const PRECISION_RANGE = [0.5, 0.99] as const;

export const JUDGING_DEFAULTS = {
  policy: 'majority',
  /** The share of correct cases from which a version is correct. */
  passRate: 0.95,
  /** A rule that got a larger share of its training rows wrong is not trusted. */
  maxError: 0.1,
} as const;
