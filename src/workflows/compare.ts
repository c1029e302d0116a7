import { requireKnown, type Warn } from '../base/input-error.js';
import { noisesOf } from '../gate/baseline.js';
import { pairOf, type TrialPair } from '../gate/checks/pair.js';
import { judgeRuns, marginsOf } from '../gate/compare-runs.js';
import { pairedTrials, requireComparable, requireFinished } from '../gate/pairing.js';
import { withReplay } from '../gate/replay-command.js';
import type { Observation, Verdict } from '../gate/verdict.js';
import { openRun, type Run } from '../runs/open.js';
import type { Margins } from '../suites/gate-keys.js';
import { readSuite } from '../suites/suite.js';

export interface CompareOptions {
  /** A suite whose `gate` sets the margins. */
  readonly suite?: string;
  /** They override the suite's. */
  readonly margins?: Partial<Margins>;
  /** A learned oracle's model, or `paper`, to judge each last mask beside the base's. */
  readonly oracle?: string;
  /** Where to write a page on both runs and the verdict. */
  readonly report?: string;
  /** False keeps all image data out of that page. */
  readonly images?: boolean;
  readonly warn?: Warn;
}

function scoredPairs(base: Run, next: Run): TrialPair[] {
  const pairs: TrialPair[] = [];
  for (const { record, trials } of pairedTrials(base, next)) {
    pairs.push(...trials.map(([was, now]) => pairOf(was, now, record.grid)));
  }
  return pairs;
}

async function oracleObservations(file: string, base: Run, next: Run, warn: Warn): Promise<Observation[]> {
  const { readOracle } = await import('../oracles/learned/model.js');
  const { checkWithOracle } = await import('../gate/checks/oracle.js');
  return checkWithOracle(readOracle(file, warn), base, next, warn);
}

/** Says whether the run in `newFolder` is worse than that in `baseFolder`. It runs no editor. */
export async function compare(baseFolder: string, newFolder: string, options: CompareOptions = {}): Promise<Verdict> {
  requireKnown(options, ['suite', 'margins', 'oracle', 'report', 'images', 'warn']);
  const { suite, oracle, report, images, warn = console.warn } = options;
  const ofSuite = suite === undefined ? {} : readSuite(suite).gate;
  const margins = marginsOf(ofSuite, options.margins);
  const [base, next] = [baseFolder, newFolder].map(openRun);
  [base, next].forEach(requireFinished);
  requireComparable(base.manifest, next.manifest, 'Make both runs from one suite, and change only the editor.');
  const others = oracle === undefined ? {} : { oracle: await oracleObservations(oracle, base, next, warn) };
  const pairs = scoredPairs(base, next);
  const judged = judgeRuns({
    base,
    next,
    pairs,
    margins,
    noises: noisesOf(base),
    others,
  });
  const verdict = withReplay(judged, () => ({ run: newFolder }));
  if (report !== undefined) {
    const { writeReport } = await import('../../reports/run/write.js');
    await writeReport([base, next], report, { verdict, names: ['base', 'new'], images, warn });
  }
  return verdict;
}
