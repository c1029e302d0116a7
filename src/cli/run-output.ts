import { clicksText, failuresText, summaryText } from '../../reports/run-text.js';
import { rankingText, verdictText } from '../../reports/verdict-text.js';
import { openRun } from '../runs/open.js';
import type { RunResult } from '../schemas/run.js';
import { EXIT, printJson } from './output.js';

/** Prints a run's result, and sets the exit code by it. */
export function printRun(result: RunResult, json = false): void {
  const { summary, settings, ranking, requirements, trials, report, folder } = result;
  const failures = failuresText(trials, (key) => openRun(folder).trial(key)?.failure?.log ?? '');
  if (failures) console.error(failures);
  process.exitCode = result.passed ? EXIT.done : requirements?.verdict === 'unsure' ? EXIT.noVerdict : EXIT.failed;
  if (json) return printJson(result);
  if (trials.length === 0) return console.log('There are more shards than trials, and this one has none.');
  // With one case there are no intervals, and so nothing to rank by.
  const isRanked = ranking.length > 0 && trials.some((trial) => trial.case !== trials[0].case);
  const parts = [
    summaryText(summary, settings),
    clicksText(summary, settings),
    isRanked && rankingText(ranking),
    requirements && verdictText(requirements),
  ];
  console.log([...parts.filter(Boolean), `Report: ${report}`].join('\n\n'));
}
