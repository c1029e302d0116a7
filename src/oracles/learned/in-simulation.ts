// A model on the masks of a simulation, which are in memory and may be label maps.
import { isAll } from '../../cases/labels.js';
import type { Grid } from '../../volume/grid.js';
import { asOnlyLabel, maskOfLabel, sameLabelMasks, type LabelMasks } from '../../volume/label-masks.js';
import { memoized } from '../../base/collections.js';
import type { Mask } from '../../volume/mask.js';
import { classify, measurePair } from './classify.js';
import { measuresUsed, type Model } from './model.js';
import type { Classification } from './results.js';
import { caseVerdict, type OracleVerdict } from './verdicts.js';

/**
 * A model that learned with `--label all` classifies the whole label map. Any other has learned what is good enough for
 * one structure, so it classifies each label. Masks leave out the voxels that are ignored.
 */
function classifier(model: Model, trusted: LabelMasks, grid: Grid): (masks: LabelMasks) => Classification[] {
  const beside = (masks: LabelMasks, earlier: LabelMasks): Classification =>
    classify(model, measurePair(masks, earlier, grid, measuresUsed(model), model.measures));
  if (isAll(model.masks?.label)) return (masks) => [beside(masks, trusted)];
  // A step changes few labels, and the others keep their masks.
  const ofLabels = Array.from(trusted, ([label, earlier]) => {
    const ofMask = memoized((mask: Mask) => beside(asOnlyLabel(mask), asOnlyLabel(earlier)));
    return (masks: LabelMasks) => ofMask(maskOfLabel(masks, label));
  });
  return (masks) => ofLabels.map((ofLabel) => ofLabel(masks));
}

/** Returns the test of a simulation's masks: would a reviewer accept these? A model with a precision has to be sure. */
export function acceptor(model: Model, reference: LabelMasks, grid: Grid): (masks: LabelMasks) => boolean {
  const classified = classifier(model, reference, grid);
  return (masks) =>
    classified(masks).every(
      ({ consistency, trusted }) => consistency === 'consistent' && (trusted || !model.precision),
    );
}

/** The verdict on masks beside some that are taken to be correct, such as the base run's. The worst label decides. */
export function judgeBeside(
  model: Model,
  masks: LabelMasks,
  trusted: LabelMasks,
  grid: Grid,
): { verdict: OracleVerdict; rule: string } {
  // Most masks of a new run are the base's, and need not be measured.
  if (sameLabelMasks(masks, trusted)) return { verdict: 'correct', rule: 'the masks are the same' };
  const classified = classifier(model, trusted, grid);
  const judged = classified(masks).map((found) => ({
    verdict: caseVerdict([{ ...found, earlier: 'correct' }], 'latest'),
    rule: found.rule,
  }));
  const firstWith = (wanted: OracleVerdict): (typeof judged)[number] | undefined =>
    judged.find(({ verdict }) => verdict === wanted);
  return firstWith('incorrect') ?? firstWith('unknown') ?? judged[0];
}
