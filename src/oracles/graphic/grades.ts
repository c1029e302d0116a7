// Grades each system's outputs, case by case.
import type { Warn } from '../../base/input-error.js';
import { mean, median } from '../../base/summary-statistics.js';
import { isEmpty } from '../../volume/mask.js';
import { formatDescription } from './description.js';
import { detect, detectionFigures } from './detection.js';
import type { Picture } from './features.js';
import type { CaseGrade, Grades, Score, SystemGrade, ThresholdRule } from './grades-schema.js';
import { distancesOf, sampleOf, type GraphicOracle, type Sample } from './oracle.js';
import type { CasePictures } from './pictures.js';
import { SWEEPS, thresholdsOf } from './thresholds.js';
import { passes, verdictOf } from './verdict.js';

export type { Grades };

/** A case whose features have been extracted, once for each picture. */
export interface SampledCase extends Pick<CasePictures, 'name' | 'grid' | 'fileGrid'> {
  readonly reference: Sample;
  readonly outputs: readonly Sample[];
  readonly raters: readonly Sample[];
}

export function sampleCase(oracle: GraphicOracle, pictures: CasePictures, warn: Warn): SampledCase {
  const sample = (picture: Picture): Sample => sampleOf(oracle, picture, warn);
  const { reference, outputs, raters } = pictures;
  for (const rater of raters.filter(({ mask }) => isEmpty(mask) !== isEmpty(reference.mask))) {
    const [empty, other] = isEmpty(rater.mask) ? [rater, reference] : [reference, rater];
    warn(`${empty.name}: it is empty, unlike ${other.name}. That widens the threshold for all cases.`);
  }
  return { ...pictures, reference: sample(reference), outputs: outputs.map(sample), raters: raters.map(sample) };
}

interface Grading {
  /** The names of the systems, in the order of each case's outputs. */
  readonly systems: readonly string[];
  readonly rule: ThresholdRule;
  /** Over α where that is the rule, and else over β. */
  readonly sweep?: boolean;
}

/** Eq. 3 and 4 of the detection paper, given the mean or the median distance. */
const gradeOf = (distance: number, max: number): number =>
  distance > 0 ? Math.max(10 - (10 * distance) / max, 0) : 10;

export function gradeCases(oracle: GraphicOracle, cases: readonly SampledCase[], grading: Grading): Grades {
  const { rule } = grading;
  const ratersByCase = cases.map(({ reference, raters }) => [reference, ...raters]);
  const thresholds = thresholdsOf(oracle, rule, ratersByCase);
  const over = rule.by === 'alpha' ? 'alpha' : 'beta';
  const sweep = grading.sweep ? ({ over, values: SWEEPS[over] } as const) : undefined;
  const sweptUnits = sweep ? thresholdsOf(oracle, { by: over, value: 1 }, ratersByCase) : [];

  const systems = grading.systems.map((name, system): SystemGrade => {
    const graded = cases.map((sampled) => gradeCase(oracle, sampled, system, thresholds));
    const criteria = oracle.criteria.map((criterion, i): Score => {
      const distances = graded.map(({ checks }) => checks[i].distance);
      const passRate = (threshold: number): number => mean(distances.map((each) => Number(passes(each, threshold))));
      return {
        name: criterion.name,
        pass_rate: passRate(thresholds[i]),
        grade_mean: gradeOf(mean(distances), criterion.max),
        grade_median: gradeOf(median(distances), criterion.max),
        sweep: sweep?.values.map((value) => passRate(value * sweptUnits[i])),
      };
    });
    const detection = detectionFigures(graded.map((each) => each.detection));
    return { ...criteria[0], name, criteria, detection, cases: graded };
  });

  const criteria = oracle.criteria.map(({ name, max }, i) => ({ name, max, threshold: thresholds[i] }));
  const [{ max, threshold }] = criteria;
  const description = formatDescription(oracle.description);
  return { max, threshold, threshold_rule: rule, oracle: description, criteria, sweep, systems };
}

function gradeCase(oracle: GraphicOracle, sampled: SampledCase, system: number, thresholds: number[]): CaseGrade {
  const [output, reference] = [sampled.outputs[system], sampled.reference];
  const verdict = verdictOf(oracle, distancesOf(oracle, output, reference), thresholds);
  const byName = ({ features }: Sample): Record<string, number> =>
    Object.fromEntries(oracle.features.map(({ name }, i) => [name, features[i]]));
  return {
    case: sampled.name,
    distance: verdict.distance,
    pass: verdict.pass,
    features: byName(output),
    reference_features: byName(reference),
    failed_on: verdict.failedOn,
    message: verdict.message,
    checks: verdict.checks,
    detection: detect(output.mask, reference.mask),
  };
}
