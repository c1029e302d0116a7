// How a user sees a label map: one label at a time.
import type { CaseSituation } from '../measures/assess-case.js';
import type { Situation } from '../measures/assess.js';
import type { MaskError } from '../measures/errors.js';
import { intersect } from '../volume/mask-algebra.js';
import { isEmpty, voxelCount } from '../volume/mask.js';

/** The mask and reference of the label that an error belongs to. A label that the reference lacks is held against all. */
export function situationOf({ label }: MaskError, whole: CaseSituation): Situation {
  const own = label === undefined ? undefined : whole.labels?.get(label);
  if (!own) return whole;
  return isEmpty(own.reference) ? { ...own, reference: whole.reference } : own;
}

/** The reference's labels, largest first, so that their numbers decide only ties. A binary mask has one, without a number. */
export function labelsBySize(whole: CaseSituation): { readonly label?: number; readonly situation: Situation }[] {
  if (!whole.labels) return [{ situation: whole }];
  return [...whole.labels]
    .map(([label, situation]) => ({ label, situation, voxels: voxelCount(situation.reference) }))
    .filter(({ voxels }) => voxels > 0)
    .sort((a, b) => b.voxels - a.voxels);
}

/** The candidates that harm the label with the lowest Dice. A label is also harmed where it covers another. */
export function ofWorstLabel(candidates: readonly MaskError[], { labels }: CaseSituation): readonly MaskError[] {
  const worstFirst = [...(labels ?? [])].sort(([, a], [, b]) => (a.measures.dice ?? 0) - (b.measures.dice ?? 0));
  for (const [label, { mask }] of worstFirst) {
    const own = candidates.filter((error) => error.label === label || !isEmpty(intersect(error, mask)));
    if (own.length > 0) return own;
  }
  return candidates;
}
