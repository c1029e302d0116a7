import { extname } from 'node:path';
import { pageFile } from '../../reports/page/page-file.js';
import type { Warn } from '../base/input-error.js';
import { withAcceptances } from '../gate/acceptance.js';
import { readAcceptances } from '../gate/baseline-format.js';
import { recoverBaseline } from '../gate/baseline.js';
import { judgeRuns, marginsOf, requireTags } from '../gate/compare-runs.js';
import { requireComparable, requireFinished, scoredPairs } from '../gate/pairing.js';
import { withReplay } from '../gate/replay-command.js';
import type { Observation, Verdict } from '../gate/verdict.js';
import { openRun, type Run } from '../runs/open.js';
import { compareOptions, type CompareOptions } from '../schemas/gate.js';
import { readSuite } from '../suites/suite.js';

async function oracleObservations(file: string, base: Run, next: Run, warn: Warn): Promise<Observation[]> {
  const { readOracle } = await import('../oracles/learned/model.js');
  const { checkWithOracle } = await import('../gate/checks/oracle.js');
  return checkWithOracle(readOracle(file, warn), base, next, warn);
}

/** Says whether the run in `newFolder` is worse than that in `baseFolder`. It runs no editor. */
export async function compare(baseFolder: string, newFolder: string, given: CompareOptions = {}): Promise<Verdict> {
  const options = compareOptions.read(given);
  const { suite, expect, by, oracle, report, images, warn = console.warn } = options;
  if (report !== undefined && extname(report)) pageFile(report);
  const ofSuite = suite === undefined ? {} : readSuite(suite).gate;
  const margins = marginsOf(options.gate ?? ofSuite, options.margins, { expect, by });
  recoverBaseline(baseFolder);
  const [base, next] = [baseFolder, newFolder].map(openRun);
  [base, next].forEach(requireFinished);
  requireComparable(base.manifest, next.manifest, 'Make both runs from one suite, and change only the editor.');
  requireTags(margins, next.manifest);
  const others = oracle === undefined ? {} : { oracle: await oracleObservations(oracle, base, next, warn) };
  const judged = judgeRuns({ base, next, pairs: scoredPairs(base, next), margins, others });
  const verdict = withAcceptances(
    withReplay(judged, () => ({ run: newFolder })),
    readAcceptances(baseFolder),
  );
  if (report !== undefined) {
    const { writeReport } = await import('../../reports/run/write.js');
    await writeReport([base, next], report, { verdict, names: ['base', 'new'], images, warn });
  }
  return verdict;
}
