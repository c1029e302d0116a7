import { InputError } from '../../base/input-error.js';
import { renamed, scriptOf } from '../../probes/hunt/finds.js';
import { SETBACK_MARGINS } from '../../runs/figures.js';
import type { Manifest } from '../../runs/manifest.js';
import { stepBefore } from '../../runs/trial-record.js';
import { actionAt } from '../../simulation/repeat.js';
import type { Move } from '../../user/user.js';
import { addFindsToSuite } from '../save-finds.js';
import type { Correction } from './correction.js';

/** Adds the last stroke to a suite as a case with fixed inputs, after the strokes that made the mask it was drawn on. */
export function keepAsRegression({ whole, place }: Correction, { cases, editors }: Manifest, suite: string): string {
  const moves: Move[] = [];
  for (let step = whole.steps.length - (whole.failure ? 0 : 1); step > 0; step = stepBefore(whole, step))
    moves.unshift(actionAt(whole, step) as Move);
  if (moves.length === 0) throw new InputError({ problem: 'there is no stroke to save', remedy: 'Draw one first.' });
  const { key, theCase } = place;
  const { id, caseName, text } = scriptOf({ key, moves }, theCase.grid);
  const [{ source }] = cases.filter(({ name }) => name === key.case);
  const find = { ...key, number: 1, id, saved_as: caseName, step: moves.length, script: text };
  const { hasEditors } = addFindsToSuite(
    suite,
    [{ ...find, source: renamed(source, caseName) }],
    editors,
    SETBACK_MARGINS,
  );
  return `Saved to ${suite} as the case ${caseName}. Repeat it with: segsim run ${suite}${hasEditors ? '' : ' --editor SPEC'}`;
}
