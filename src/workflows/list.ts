import { resumedTrials } from '../runs/resume.js';
import { plannedTrials } from '../runs/shard.js';
import type { Listing, RunOptions } from '../schemas/run.js';
import { withPlan } from '../suites/plan.js';
import { prepare } from '../suites/prepare.js';
import { prepareShard } from '../suites/shard-plan.js';
import { readRunOptions } from './run.js';

/** What `run` would do with these options, after all of its checks. Writes nothing, and contacts no queue. */
export async function listRun(given: RunOptions): Promise<Listing> {
  const options = readRunOptions(given);
  const { out, resume, shard, warn = console.warn } = options;
  return withPlan(
    options,
    async (whole) => {
      const { plan, manifest } = await (shard ? prepareShard(whole, shard, warn) : prepare(whole, warn));
      const finished = out === undefined ? null : resumedTrials(out, manifest, resume);
      const [editors, users] = [plan.editors, plan.users].map((list) => list.map(({ name }) => name));
      const planned = plannedTrials(manifest).length;
      return {
        cases: planned > 0 ? plan.cases : [],
        editors,
        unstarted: plan.editors.filter(({ info }) => !info).map(({ name }) => name),
        users,
        seeds: plan.seeds,
        steps: plan.settings.steps,
        trials: planned - (finished?.length ?? 0),
      };
    },
    { isQueued: options.queue !== undefined },
  );
}
