// What a reader has to know before comparing the runs of a report.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../src/base/collections.js';
import type { Run } from '../../src/runs/open.js';
import { plannedTrials } from '../../src/runs/shard.js';
import type { ReportTrial } from './data.js';
import { distinct } from './entries.js';

export function notesOn(runs: readonly Run[], names: readonly string[], trials: readonly ReportTrial[]): string[] {
  const unfinished = runs.flatMap((run, at) => {
    const [finished, planned] = [run.finished().length, plannedTrials(run.manifest).length];
    return finished < planned ? [`Run ${names[at]} has only ${finished} of its ${planned} trials.`] : [];
  });
  const users = runs.flatMap(({ manifest }) => manifest.users.map((spec) => ({ spec, rules: manifest.versions.user })));
  const unlike = [...groupBy(users, ({ spec }) => spec.name)]
    .filter(([, group]) => group.some((user) => !isDeepStrictEqual(user, group[0])))
    .map(([name]) => `User ${name} is not the same in all runs, so its curves do not compare the editors alone.`);
  const steps = distinct(runs.map(({ manifest }) => String(manifest.settings.steps)));
  const caseLists = distinct(
    [...groupBy(trials, ({ editor }) => editor).values()].map((own) =>
      JSON.stringify(distinct(own.map((trial) => trial.case)).sort()),
    ),
  );
  return [
    ...unfinished,
    ...unlike,
    ...(steps.length > 1
      ? [`The runs have ${steps.join(' and ')} steps, so their values at the end do not compare.`]
      : []),
    ...(caseLists.length > 1 ? ['The editors ran on different cases, and each line is the mean over its own.'] : []),
  ];
}
