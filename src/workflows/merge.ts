import { checked } from '../formats/yaml.js';
import { mergeShards, openShards } from '../runs/merge.js';
import { requireUsableFolder } from '../runs/resume.js';
import { requireSchema } from '../suites/gate-keys.js';
import { reportedResult, type RunOptions, type RunResult } from './run.js';

export interface MergeOptions extends Pick<RunOptions, 'images' | 'warn'> {
  /** A new or empty folder. */
  readonly out: string;
}

/** Joins the folders of all shards of a run, and judges and reports it as `run` does. */
export async function merge(folders: readonly string[], options: MergeOptions): Promise<RunResult> {
  requireUsableFolder(options.out);
  const shards = openShards(folders);
  const rules = checked(requireSchema, shards[0].require, 'Run the shards again.');
  return reportedResult(mergeShards(shards, options.out), rules, options);
}
