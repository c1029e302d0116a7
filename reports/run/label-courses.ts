// Each label's values within a trial on a label map.
import type { CaseRecord } from '../../src/runs/manifest.js';
import type { TrialRecord } from '../../src/runs/trial-record.js';
import { LABEL_COLUMNS, type LabelCourse } from './data.js';
import { labelText } from './labels.js';

/** For the labels that the reference has; undefined for a binary case. */
export function labelCourses({ steps }: TrialRecord, { labels }: CaseRecord): LabelCourse[] | undefined {
  const byLabel = steps.map((step) => new Map(step.labels?.map(({ label, measures }) => [label, measures])));
  return labels
    ?.filter(({ inReference }) => inReference)
    .map(({ label, name }) => {
      const changes: LabelCourse['changes'][number][] = [];
      let lostMm3 = 0;
      for (const { step, collateral } of steps) {
        lostMm3 += collateral?.find((each) => each.label === label)?.mm3 ?? 0;
        const all = { ...byLabel[step].get(label), collateral_mm3: lostMm3 };
        const values = LABEL_COLUMNS.map((key) =>
          typeof all[key] === 'number' ? Number(all[key].toPrecision(7)) : null,
        );
        if (String(values) !== String(changes.at(-1)?.values)) changes.push({ step, values });
      }
      return { name: labelText(label, name), changes };
    });
}
