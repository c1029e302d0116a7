// From the records of two trials to the pair that the checks read.
import { initialLabels, referenceLabels } from '../cases/case.js';
import type { CaseMasks } from '../runs/encoding.js';
import { sha256, type CaseRecord } from '../runs/manifest.js';
import { labelMasksOf, stepBefore, type Action, type StepRecord, type TrialRecord } from '../runs/trial-record.js';
import { boxAround, lastVoxel } from '../volume/box.js';
import { AXES, type Grid } from '../volume/grid.js';
import { maskOfLabel, ONLY_LABEL } from '../volume/label-masks.js';
import { union } from '../volume/mask-algebra.js';
import { emptyMask, maskOfVoxels, type Mask } from '../volume/mask.js';
import type { Circumstance, TrialPair } from './checks/pair.js';
import { scoresOf, type ScoredTrial } from './scores.js';
import { qualityOf } from './step-quality.js';

function withQuality(trial: TrialRecord, grid: Grid, caseMasks: CaseMasks | null): ScoredTrial {
  const scores = scoresOf(trial);
  if (!caseMasks) return scores;
  const [masks, references] = [labelMasksOf(trial, initialLabels(caseMasks)), referenceLabels(caseMasks)];
  const drawnOn = new Map<number, Mask>();
  const steps = trial.steps.map(({ step, action }) => {
    if (!action) return scores.steps[step];
    const { label = ONLY_LABEL, interaction } = action;
    const [before, after, reference] = [masks[stepBefore(trial, step)], masks[step], references].map((each) =>
      maskOfLabel(each, label),
    );
    const drawn = drawnOn.get(label) ?? emptyMask(grid.size);
    const voxels = [...interaction.strokes.flatMap((stroke) => stroke.voxels), ...interaction.marks];
    drawnOn.set(label, union(drawn, maskOfVoxels(voxels, grid.size)));
    return { ...scores.steps[step], quality: qualityOf({ before, after, reference, drawn }, grid) };
  });
  return { ...scores, steps };
}

function circumstanceOf({ interaction }: Action, { size, spacingMm }: Grid): Circumstance {
  const { view, intent, kind, strokes } = interaction;
  const box = boxAround(strokes.flatMap(({ voxels }) => voxels));
  const gaps = AXES.filter((axis) => size[axis] > 1).map(
    (axis) => spacingMm[axis] * Math.min(box.start[axis], size[axis] - 1 - lastVoxel(box)[axis]),
  );
  return { view, intent, kind, edgeMm: Math.min(...gaps) };
}

/** What a step asked and what it got, as texts that are equal where these are. */
function exchangeOf({ action, change, labels }: StepRecord): { asked: string; answered: string } {
  const { kind, intent, strokes = [] } = action?.interaction ?? {};
  const asked = JSON.stringify([kind, intent, action?.label, action?.undo, strokes.map(({ voxels }) => voxels)]);
  return { asked, answered: (labels ?? [{ change }]).map((each) => sha256(each.change.runs)).join() };
}

function coursesOf(base: TrialRecord, next: TrialRecord): Pick<TrialPair, 'partedAt' | 'answers'> {
  const [was, now] = [base, next].map(({ steps }) => steps.map(exchangeOf));
  const isSame = (step: number): boolean =>
    was[step]?.asked === now[step]?.asked && was[step].answered === now[step].answered;
  const parted = (was.length > now.length ? was : now).findIndex((_, step) => !isSame(step));
  const asked = new Set(was.map((each) => each.asked));
  const exchanged = new Set(was.map((each) => each.asked + each.answered));
  const repeated = now.slice(1).filter((each) => asked.has(each.asked));
  const same = repeated.filter((each) => exchanged.has(each.asked + each.answered)).length;
  return { partedAt: parted < 0 ? null : parted, answers: { same, other: repeated.length - same } };
}

/** `masks` is null where neither run's folder holds them. The qualities of the steps are then unknown. */
export function pairOf(
  base: TrialRecord,
  next: TrialRecord,
  { grid, start, tags, labels }: Pick<CaseRecord, 'grid' | 'start' | 'tags' | 'labels'>,
  masks: CaseMasks | null,
): TrialPair {
  return {
    base: withQuality(base, grid, masks),
    next: withQuality(next, grid, masks),
    ...coursesOf(base, next),
    circumstances: base.steps.flatMap(({ action }) => (action ? circumstanceOf(action, grid) : [])),
    voxelMm: Math.max(...grid.spacingMm),
    startsItself: start === 'editor',
    tags,
    labels: labels?.filter(({ inReference }) => inReference),
  };
}
