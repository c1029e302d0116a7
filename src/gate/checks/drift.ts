// The words for what the policy has ruled on figures over cases, and on single cases.
import { tQuantile } from '../../base/distributions.js';
import { counted } from '../../base/text-table.js';
import { FIGURE_WORDS } from '../figure-words.js';
import { isMean, LOCKSTEP_GAIN, START } from '../gated-figures.js';
import type { Ending } from '../policy/cases.js';
import type { Ruling } from '../policy/figures.js';
import { shiftsBetween, shown, stepShifts, type GatedMeasure } from '../scores.js';
import { finding, placeOf, type Effect, type Finding, type Observation, type Place } from '../verdict.js';
import { chanceOf, radiusOf, type CaseLoss } from '../weighing.js';
import { lockstepShifts } from './lockstep.js';
import type { Group, TrialPair } from './pair.js';

/** The chance with which a suite is said to see a loss. */
const POWER = 0.8;
/** A loss of this many margins is one that a suite should see. */
const WORTH_SEEING = 4;

/** The step at which a new trial loses most ground to its base. */
function steepestLoss(pairs: readonly TrialPair[], measure: GatedMeasure): Place | null {
  const losses = pairs.flatMap(({ base, next }) => {
    const gaps = shiftsBetween(base, next, measure).sort((a, b) => a.step - b.step);
    return gaps.map(({ step, worseBy }, i) => ({
      place: placeOf(next, step),
      loss: worseBy - (gaps[i - 1]?.worseBy ?? 0),
    }));
  });
  return losses.sort((a, b) => b.loss - a.loss).at(0)?.place ?? null;
}

/** The step that shows a figure's loss in one case. */
function exampleOf({ figure, pairs }: Ruling, name: string): Place | null {
  const own = pairs.filter(({ next }) => next.case === name);
  if (figure === START) return placeOf(own[0].next, 0);
  if (figure === LOCKSTEP_GAIN) return lockstepShifts(own, 'jaccard').at(0)?.place ?? null;
  const { isBad } = figure;
  if (!isBad) return steepestLoss(own, figure.showsIn);
  const bad = own.flatMap(({ next }) => {
    const harms = new Map(stepShifts(next, figure.showsIn).map(({ step, worseBy }) => [step, worseBy]));
    return next.steps.filter(isBad).map(({ step }) => ({ place: placeOf(next, step), harm: harms.get(step) ?? 0 }));
  });
  return bad.sort((a, b) => b.harm - a.harm).at(0)?.place ?? null;
}

function changeText(ruling: Ruling, sign: 1 | -1): string {
  const { figure, cases, base, next, freedom } = ruling;
  const change = `the ${FIGURE_WORDS[figure.name]} went from ${shown(figure.name, base)} to ${shown(figure.name, next)}`;
  const moved = cases.filter(({ loss }) => sign * loss > 0).length;
  const p = chanceOf(ruling, sign);
  const chance = freedom > 0 ? ` (p ${p < 0.001 ? '< 0.001' : `= ${p.toPrecision(2)}`})` : '';
  return `${change}, ${sign > 0 ? 'worse' : 'better'} in ${moved} of ${counted(cases.length, 'case')}${chance}`;
}

export function observationsOf(ruling: Ruling): Observation[] {
  const { figure, pairs, by, group, base, next, consequence } = ruling;
  const { editor } = pairs[0].next;
  const check = figure === LOCKSTEP_GAIN ? 'lockstep' : 'drift';
  const fields = { check, editor, by, group, measure: figure.name, base, new: next } as const;
  if (consequence === 'pass') return [finding({ ...fields, outcome: 'pass', message: changeText(ruling, -1) })];
  if (consequence === null) return [];
  const change = changeText(ruling, 1);
  if (consequence === 'outweighed') {
    return [
      `With ${editor}${group === null ? '' : ` in ${by} ${group}`}, ${change}. Its gain in the mean outweighs that.`,
    ];
  }
  const message = consequence === 'fail' ? change : `${change}, which may be chance; more cases or seeds would tell`;
  return [finding({ ...fields, outcome: consequence, message, example: exampleOf(ruling, ruling.cases[0].case) })];
}

/** The means always, and another figure where it moved. */
export function effectsOf(ruling: Ruling): Effect[] {
  const { figure, pairs, by, group, cases, base, next, outcome, consequence, level } = ruling;
  if (!isMean(figure) && figure !== START && outcome === 'level' && consequence === null) return [];
  const [difference, radius] = [next - base, radiusOf(ruling, level)];
  const [low, high] = radius === null ? [null, null] : [difference - radius, difference + radius];
  const values = { cases: cases.length, base, new: next, difference, low, high };
  return [{ editor: pairs[0].next.editor, measure: figure.name, by, group, ...values, outcome }];
}

export function outlierFinding(ruling: Ruling, { case: name, base, next }: CaseLoss): Finding {
  const { figure, pairs, by, group } = ruling;
  const [was, now] = [base, next].map((value) => shown(figure.name, value));
  const message = `the ${FIGURE_WORDS[figure.name]} went from ${was} to ${now}, a far larger loss than chance gives in the other cases`;
  const place = { case: name, editor: pairs[0].next.editor, by, group, example: exampleOf(ruling, name) };
  return finding({ check: 'harm', ...place, measure: figure.name, base, new: next, outcome: 'unsure', message });
}

export function ruinFinding(pairs: readonly TrialPair[], group: Group, ending: Ending): Finding {
  const [start, was, now] = [ending.start, ending.base, ending.next].map((value) => shown('jaccard', value));
  const own = pairs.filter(({ next }) => next.case === ending.case);
  return finding({
    ...{ check: 'harm', case: ending.case, editor: own[0].next.editor, ...group, outcome: 'unsure' },
    ...{ measure: 'jaccard', base: ending.base, new: ending.next, example: steepestLoss(own, 'jaccard') },
    message: `it now ends at a jaccard of ${now}, well below its start of ${start}; the base ends at ${was}`,
  });
}

/** What loss the suite could have missed in the mean jaccard and hausdorff, and how many cases would show a smaller one. */
export function blindSpotNotes(means: readonly Ruling[]): string[] {
  if (means.some(({ freedom }) => freedom === 0)) {
    return ['One case cannot tell a loss in the mean from chance. Eight or more can.'];
  }
  const blind = means.flatMap(({ figure, level, freedom, standardError, cases, margin }) => {
    const errors = (degrees: number): number => tQuantile(1 - level, degrees) + tQuantile(POWER, degrees);
    const [unseen, wanted] = [margin + errors(freedom) * standardError, WORTH_SEEING * margin];
    const loss = `${shown(figure.name, unseen)} in mean ${figure.name}`;
    if (unseen <= wanted || margin === 0) return loss;
    // The three more make up for the t distribution's wider tails.
    const needed = 3 + cases.length * ((errors(1000) * standardError) / (wanted - margin)) ** 2;
    const about = Math.max(cases.length + 1, Number(needed.toPrecision(needed < 10 ? 1 : 2)));
    return `${loss} (about ${about} cases would show ${shown(figure.name, wanted)})`;
  });
  const cases = counted(means.at(0)?.cases.length ?? 0, 'case');
  return blind.length > 0 ? [`These ${cases} could have missed a loss of up to ${blind.join(', or of ')}.`] : [];
}
