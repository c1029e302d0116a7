import { demoOptions, type DemoOptions, type RunResult } from '../schemas/run.js';
import { newRunFolder, run } from './run.js';

/** The sketch-editing paper's experiment on a generated liver lesion, with `slice-only` as the yardstick. */
export async function demo(given: DemoOptions = {}): Promise<RunResult> {
  const { out = newRunFolder('demo'), ...options } = demoOptions.read(given);
  return run({
    ...options,
    out,
    cases: [{ name: 'liver-lesion', generate: { shape: 'lesion' } }],
    editors: ['slice-only', 'variational'],
    users: ['volume', 'distance'],
  });
}
