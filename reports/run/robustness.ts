// Quality against the inaccuracy of the user's hand, for users that differ in nothing else.
import { groupBy } from '../../src/base/collections.js';
import type { UserSpec } from '../../src/user/named.js';
import { estimatePoint, targetGuides, type CurveChart } from './curves.js';
import { stepLimit, type Curve, type ReportData, type ReportTrial } from './data.js';
import { CURVE_LABELS } from './labels.js';

const userOf = ({ runs }: ReportData, { run, user }: ReportTrial): UserSpec =>
  runs[run].users.find(({ name }) => name === user) as UserSpec;

const bySeed = (trials: readonly ReportTrial[]): ReportTrial[][] => [...groupBy(trials, ({ seed }) => seed).values()];

/** For each family of users with several inaccuracies: the final value's mean over cases, with its interval over seeds. */
export function robustnessCharts(
  data: ReportData,
  trials: readonly ReportTrial[],
  curve: Curve,
  lastStep = Infinity,
): CurveChart[] {
  const step = Math.min(stepLimit(data, trials), lastStep);
  const levelsOf = (some: readonly ReportTrial[]): [number, ReportTrial[]][] =>
    [...groupBy(some, (trial) => userOf(data, trial).inaccuracyMm)].sort(([a], [b]) => a - b);
  return [...groupBy(trials, (trial) => userOf(data, trial).family)]
    .filter(([, own]) => levelsOf(own).length > 1)
    .map(([user, own]) => ({
      curve,
      user,
      title: `User ${user}, after ${step} steps`,
      x: { label: 'Inaccuracy of the hand (mm)' },
      y: { label: CURVE_LABELS[curve].title },
      guides: targetGuides(data, curve),
      legend: true,
      series: [...groupBy(own, ({ editor }) => editor)].map(([name, ofEditor]) => ({
        name,
        look: data.editors.indexOf(name),
        points: levelsOf(ofEditor).map(([x, level]) => ({ ...estimatePoint(bySeed(level), curve, step), x })),
      })),
    }));
}
