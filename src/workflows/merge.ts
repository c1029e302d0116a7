import { checked } from '../formats/yaml.js';
import { mergeShards, openShards } from '../runs/merge.js';
import { requireUsableFolder } from '../runs/resume.js';
import { mergeOptions, type MergeOptions, type RunResult } from '../schemas/run.js';
import { requireSchema } from '../suites/gate-keys.js';
import { reportedResult } from './run.js';

/** Joins the folders of all shards of a run, and judges and reports it as `run` does. */
export async function merge(folders: readonly string[], given: MergeOptions): Promise<RunResult> {
  const options = mergeOptions.read(given);
  requireUsableFolder(options.out);
  const shards = openShards(folders);
  const rules = checked(requireSchema, shards[0].require, 'Run the shards again.');
  return reportedResult(mergeShards(shards, options.out), rules, options);
}
