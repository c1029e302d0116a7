// Which earlier steps an editor with a memory needs in order to go wrong at a later one.
import type { StepMeasures } from '../measures/keys.js';
import { SETBACK_MARGINS } from '../runs/figures.js';
import { sameLabelMasks, type LabelMasks } from '../volume/label-masks.js';
import { worsening } from '../gate/scores.js';

/** What came of a step; null where the editor failed. */
export type Answer = { readonly masks: LabelMasks; readonly measures: StepMeasures } | null;

export interface Result {
  readonly answer: Answer;
  readonly failure: string | null;
}

type Harm = (measures: StepMeasures | undefined) => number;

/** How much worse a step is than one of `yardsticks`, in the first measure by which `after` is clearly worse. */
export function harmShownBy(after: StepMeasures, yardsticks: readonly StepMeasures[]): Harm | null {
  for (const measure of ['hausdorff', 'jaccard'] as const) {
    for (const { [measure]: from } of yardsticks) {
      const harmOf: Harm = (measures) => {
        const to = measures?.[measure] ?? null;
        return from === null || to === null ? 0 : worsening(measure, from, to);
      };
      if (harmOf(after) > SETBACK_MARGINS[measure]) return harmOf;
    }
  }
  return null;
}

/** Counts and addresses in a message may change with the history. */
const gistOf = (failure: string | null): string | undefined => failure?.replace(/0x[\da-f]+|\d+/gi, '0');

/**
 * Tells whether another result shows the same fault. Every earlier stroke may move a few voxels, so an answer that is
 * clearly worse than one of `yardsticks` counts as shown by any that does over half of that harm.
 */
export function sameFaultAs(faulty: Result, yardsticks: readonly StepMeasures[]): (other: Result) => boolean {
  if (!faulty.answer) return ({ failure }) => gistOf(failure) === gistOf(faulty.failure);
  const { masks, measures } = faulty.answer;
  const harmOf = harmShownBy(measures, yardsticks);
  if (harmOf) return ({ answer }) => harmOf(answer?.measures) > harmOf(measures) / 2;
  return ({ answer }) => answer !== null && sameLabelMasks(answer.masks, masks);
}

type Suffices = (steps: readonly number[]) => Promise<boolean>;

async function withoutChunks(steps: readonly number[], length: number, suffices: Suffices): Promise<readonly number[]> {
  let kept = steps;
  for (let start = 0; start < kept.length;) {
    const rest = kept.toSpliced(start, length);
    if (rest.length > 1 && (await suffices(rest))) kept = rest;
    else start += length;
  }
  return kept;
}

/** None or one of the steps where that suffices, or else some of which no single one can be left out. */
export async function fewestSteps(steps: readonly number[], suffices: Suffices): Promise<readonly number[]> {
  for (const few of [[], ...steps.map((step) => [step]).reverse()]) {
    if (few.length < steps.length && (await suffices(few))) return few;
  }
  let kept = steps;
  for (let length = steps.length >> 1; length > 1; length >>= 1) kept = await withoutChunks(kept, length, suffices);
  for (let count = Infinity; kept.length < count;) {
    count = kept.length;
    kept = await withoutChunks(kept, 1, suffices);
  }
  return kept;
}
