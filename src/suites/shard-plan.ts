import { InputError, type Warn } from '../base/input-error.js';
import { namesOf } from '../runs/differences.js';
import { MAX_SHARDS, sha256, type ShardRecord } from '../runs/manifest.js';
import { shardName, stretchOf } from '../runs/shard.js';
import type { Plan } from './plan.js';
import { prepare, type Prepared } from './prepare.js';

/** The `index`th of `count` parts of a run, from 1. */
export type ShardChoice = Pick<ShardRecord, 'index' | 'count'>;

export function requireShard({ index, count }: ShardChoice): void {
  if ([index, count].every(Number.isInteger) && index >= 1 && index <= count && count <= MAX_SHARDS) return;
  const remedy = `Shards count from 1, as in 1/4 to 4/4, and there are at most ${MAX_SHARDS}.`;
  throw new InputError({ problem: `there is no shard ${shardName({ index, count })}`, remedy });
}

/** Like `prepare`, for one shard's cases. The requirements speak of the whole run, so they wait for the merge. */
export async function prepareShard(
  plan: Plan,
  { index, count }: ShardChoice,
  warn: Warn,
  signal?: AbortSignal,
): Promise<Prepared> {
  const suiteHash = sha256(JSON.stringify(namesOf(plan.cases)));
  const shard = { index, count, suiteCases: plan.cases.length, suiteHash, require: plan.require };
  const { firstCase, endCase } = stretchOf(shard, plan);
  const prepared = await prepare({ ...plan, cases: plan.cases.slice(firstCase, endCase), require: [] }, warn, signal);
  return { ...prepared, manifest: { ...prepared.manifest, shard } };
}
