// A learned oracle on the last mask of each trial, with the base's last mask taken to be correct.
import { groupBy } from '../../base/collections.js';
import type { Warn } from '../../base/input-error.js';
import { counted } from '../../base/text-table.js';
import { initialLabels } from '../../cases/case.js';
import { judgeBeside } from '../../oracles/learned/in-simulation.js';
import type { Model } from '../../oracles/learned/model.js';
import { JUDGING_DEFAULTS } from '../../oracles/learned/settings.js';
import { versionVerdict, type OracleVerdict } from '../../oracles/learned/verdicts.js';
import type { CaseMasks } from '../../runs/encoding.js';
import type { Run } from '../../runs/open.js';
import { labelMasksOf, type TrialRecord } from '../../runs/trial-record.js';
import { reloadCase } from '../../runs/reload.js';
import type { Grid } from '../../volume/grid.js';
import { mapLabels } from '../../volume/label-masks.js';
import { subtract } from '../../volume/mask-algebra.js';
import { pairedTrials } from '../pairing.js';
import { shown } from '../scores.js';
import { findingAt, placeOf, type Finding, type Observation } from '../verdict.js';

interface Judged {
  readonly verdict: OracleVerdict;
  readonly finding: Finding;
}

function judgeTrial(model: Model, trials: readonly [TrialRecord, TrialRecord], masks: CaseMasks, grid: Grid): Judged {
  const { ignored } = masks;
  const [trusted, mask] = trials
    .map((trial) => labelMasksOf(trial, initialLabels(masks))[trial.steps.length - 1])
    .map((last) => mapLabels(last, (each) => (ignored ? subtract(each, ignored) : each)));
  const [was, now] = trials.map(({ steps }) => steps[steps.length - 1].measures.jaccard);
  const { verdict, rule } = judgeBeside(model, mask, trusted, grid);
  // A mask that is nearer to the reference than the base's casts doubt on the base's.
  const isNearer = verdict === 'incorrect' && (now ?? 0) > (was ?? 0);
  const said =
    verdict === 'incorrect' ? "finds the last mask inconsistent with the base's" : 'is not sure of the last mask';
  const message = `the oracle ${said} (${rule}); jaccard is ${shown('jaccard', now)}, and was ${shown('jaccard', was)}`;
  const place = placeOf(trials[1], trials[1].steps.length - 1);
  const finding = findingAt(place, { check: 'oracle', measure: 'jaccard', base: was, new: now, message });
  return { verdict: isNearer ? 'unknown' : verdict, finding };
}

function observe(editor: string, judged: readonly Judged[]): Observation[] {
  const version = versionVerdict(
    judged.map(({ verdict }) => verdict),
    JUDGING_DEFAULTS.passRate,
  );
  const doubted = judged.filter(({ verdict }) => verdict !== 'correct');
  const tally = `The oracle accepts ${judged.length - doubted.length} of ${counted(judged.length, 'last mask')} of ${editor}.`;
  if (version === 'correct') return [tally];
  const findings = doubted.map(({ verdict, finding }): Finding => {
    return { ...finding, outcome: version === 'incorrect' && verdict === 'incorrect' ? 'fail' : 'unsure' };
  });
  return [tally, ...findings];
}

export async function checkWithOracle(model: Model, base: Run, next: Run, warn: Warn): Promise<Observation[]> {
  const judged: Judged[] = [];
  for (const { record, trials } of pairedTrials(base, next)) {
    const masks = next.masksOf(record.name) ?? base.masksOf(record.name) ?? (await reloadCase(record, warn));
    for (const pair of trials) judged.push(judgeTrial(model, pair, masks, record.grid));
  }
  return [...groupBy(judged, ({ finding }) => finding.editor ?? '')].flatMap(([editor, own]) => observe(editor, own));
}
