import { SingleBar } from 'cli-progress';
import type { Progress } from '../execution/execute.js';

/** A log gets about this many lines, however many trials there are. */
const MOST_LINES = 100;

/** Work other than a run's trials says in its own words what has just ended. */
type Step = Progress | (Omit<Progress, 'trial'> & { readonly text: string });

export const trialLine = (trial: Progress['trial']): string =>
  `${trial.case}, ${trial.editor}, ${trial.user}, seed ${trial.seed}: ${trial.stop}`;

/** Shows trials on stderr while `work` runs: a bar on a terminal, plain lines elsewhere. */
export async function withProgress<Result>(
  work: (onProgress: (progress: Step) => void) => Promise<Result>,
): Promise<Result> {
  const format = '{bar} {value}/{total} trials, {duration_formatted}';
  const bar = process.stderr.isTTY
    ? new SingleBar({ format, clearOnComplete: true, stopOnComplete: true, linewrap: true })
    : null;
  try {
    return await work((step) => {
      const { done, total } = step;
      if (bar?.isActive) bar.update(done);
      else if (bar && done < total) bar.start(total, done);
      else if (!bar && (done % Math.ceil(total / MOST_LINES) === 0 || done === total)) {
        console.error(`[${done}/${total}] ${'text' in step ? step.text : trialLine(step.trial)}`);
      }
    });
  } finally {
    bar?.stop();
  }
}
