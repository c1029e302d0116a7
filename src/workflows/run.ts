import { join } from 'node:path';
import { writeReport, type ReportOptions } from '../../reports/run/write.js';
import { InputError } from '../base/input-error.js';
import { rankEditors } from '../gate/ranking.js';
import { withReplay } from '../gate/replay-command.js';
import { checkRequirements } from '../gate/requirements.js';
import { scoresOf, type ScoredTrial } from '../gate/scores.js';
import { figuresOf, summarise, type TrialFigures } from '../runs/figures.js';
import { reportFile } from '../runs/layout.js';
import type { Run } from '../runs/open.js';
import { requireUsableFolder } from '../runs/resume.js';
import { execute } from '../execution/execute.js';
import type { Requirement } from '../suites/gate-keys.js';
import type { Hosts } from '../editing/hosts.js';
import { storeVerdict } from '../gate/stored-verdict.js';
import { withPlan } from '../suites/plan.js';
import type { Read } from '../schemas/options.js';
import { runOptions, type RunOptions, type RunResult } from '../schemas/run.js';
import { prepare, type Prepared } from '../suites/prepare.js';
import { prepareShard, requireShard } from '../suites/shard-plan.js';

export const newRunFolder = (kind: string): string =>
  join('segsim-runs', `${kind}-${new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-')}`);

/** Simulates every case × editor × user × seed, and writes the run folder with its report. */
export async function run(given: RunOptions): Promise<RunResult> {
  const options = readRunOptions(given);
  const { out = newRunFolder('run'), warn = console.warn, shard, queue, signal } = options;

  async function simulate(perform: (prepared: Prepared, hosts: Hosts) => Promise<Run>): Promise<RunResult> {
    const { finished, prepared } = await withPlan(
      options,
      async (plan, hosts) => {
        const prepared = await (shard ? prepareShard(plan, shard, warn, signal) : prepare(plan, warn, signal));
        return { finished: await perform(prepared, hosts), prepared };
      },
      { isQueued: queue !== undefined },
    );
    return reportedResult(finished, prepared.plan.require, { ...options, kept: prepared.cases.kept });
  }

  if (queue === undefined) return simulate((prepared, hosts) => execute(prepared, hosts, out, options));
  const { withConnection } = await import('../queue/connection.js');
  return withConnection(queue, warn, (connection) =>
    simulate(async (prepared, hosts) => {
      // The editors were started only to say who they are, and a worker on this machine may need their GPU.
      await hosts.stop();
      const { executeOnQueue } = await import('../queue/coordinator.js');
      return executeOnQueue(prepared, connection, out, { ...options, warn });
    }),
  );
}

/** The options, after all that can be refused before an editor starts or a case is read. */
export function readRunOptions(given: RunOptions): Read<typeof runOptions> {
  const options = runOptions.read(given);
  const { out, resume, shard, queue, jobs, memory } = options;
  if (shard) requireShard(shard);
  if (resume && out === undefined) {
    throw new InputError({ problem: '--resume needs the folder of the run', remedy: 'Give it as --out.' });
  }
  if (queue !== undefined && (jobs ?? memory) !== undefined) {
    throw new InputError({
      problem: 'with --queue, no trial runs here',
      remedy: 'Give --jobs and --memory to the workers.',
    });
  }
  if (out !== undefined) requireUsableFolder(out, resume);
  return options;
}

/** Sums up a run, and writes its report. */
export async function reportedResult(
  finished: Run,
  rules: readonly Requirement[],
  { images, kept, warn = console.warn }: Pick<ReportOptions, 'images' | 'kept' | 'warn'>,
): Promise<RunResult> {
  const result = resultOf(finished, rules);
  storeVerdict(finished.folder, result.requirements && { verdict: result.requirements });
  if (result.trials.length > 0)
    await writeReport([finished], result.report, { verdict: result.requirements, images, kept, warn });
  return result;
}

/** Sums up a run's finished trials, holding no more of them than the requirements need. */
function resultOf(finished: Run, rules: readonly Requirement[]): RunResult {
  const { folder, manifest } = finished;
  const [trials, scored] = [[] as TrialFigures[], [] as ScoredTrial[]];
  for (const trial of finished.trials()) {
    trials.push(figuresOf(trial, manifest.settings));
    if (rules.length > 0) scored.push(scoresOf(trial));
  }
  const requirements = rules.length > 0 ? withReplay(checkRequirements(scored, rules), () => ({ run: folder })) : null;
  return {
    folder,
    report: reportFile(folder),
    settings: manifest.settings,
    passed: (requirements?.verdict ?? 'pass') === 'pass' && trials.every(({ failure }) => failure === null),
    summary: summarise(trials),
    trials,
    ranking: rankEditors(trials),
    requirements,
  };
}
