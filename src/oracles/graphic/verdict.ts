// Distances and thresholds are lists, with an entry for each of the oracle's criteria.
import type { FeatureCheck } from './grades-schema.js';
import type { GraphicOracle } from './oracle.js';

export interface GraphicVerdict {
  readonly distance: number;
  readonly pass: boolean;
  /** The features at fault, the farthest first; none for a pass. */
  readonly failedOn: readonly string[];
  /** Why it failed, as a sentence; null for a pass. */
  readonly message: string | null;
  /** By each criterion. */
  readonly checks: readonly FeatureCheck[];
}

/** A distance that equals its threshold on paper must not fail by rounding. */
export const passes = (distance: number, threshold: number): boolean => distance <= threshold * (1 + 1e-12);

export function verdictOf(
  { criteria }: GraphicOracle,
  distances: readonly number[],
  thresholds: readonly number[],
): GraphicVerdict {
  const checks = criteria.map(({ name }, i) => {
    const [distance, threshold] = [distances[i], thresholds[i]];
    return { name, distance, threshold, pass: passes(distance, threshold) };
  });
  const [{ distance, pass }] = checks;
  if (pass) return { distance, pass, failedOn: [], message: null, checks };
  const features = checks.filter((_, i) => criteria[i].kind === 'feature').sort((a, b) => b.distance - a.distance);
  return { distance, pass, ...explain(checks[0], features, checks[checks.length - 1]), checks };
}

/** `features` come with the farthest first. */
function explain(
  all: FeatureCheck,
  features: readonly FeatureCheck[],
  baseline: FeatureCheck,
): Pick<GraphicVerdict, 'failedOn' | 'message'> {
  const named = (check: FeatureCheck): string => `${check.name} (${comparison(check)})`;
  if (features.length === 0) return { failedOn: [all.name], message: `Fails on ${named(all)}.` };
  const failed = features.filter(({ pass }) => !pass);
  const cause =
    failed.length > 0
      ? `on ${failed.map(named).join(', ')}`
      : `on all features together (${comparison(all)}), most of all on ${features[0].name}`;
  return {
    failedOn: (failed.length > 0 ? failed : [features[0]]).map(({ name }) => name),
    message: `Fails ${cause}${baseline.pass ? `, though it passes on overlap (${comparison(baseline)})` : ''}.`,
  };
}

/** A distance or a feature for people to read. They span many orders of magnitude. */
export const significant = (value: number, digits = 3): string => String(Number(value.toPrecision(digits)));

/** As in "0.121 > 0.056", with as many digits as it takes to tell a failure from its threshold. */
function comparison({ distance, threshold, pass }: FeatureCheck): string {
  let digits = 3;
  while (!pass && significant(distance, digits) === significant(threshold, digits)) digits++;
  return `${significant(distance, digits)} ${pass ? '≤' : '>'} ${significant(threshold, digits)}`;
}
