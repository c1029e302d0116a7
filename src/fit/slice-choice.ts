// The rule for views and slices under which the recorded choices are likeliest.
import { memoized } from '../base/collections.js';
import { sum } from '../base/summary-statistics.js';
import { Attention } from '../user/attention.js';
import { rewardView, usableViews } from '../user/choose-slice.js';
import { situationOf } from '../user/labels.js';
import { SLICE_PARTS } from '../user/parts.js';
import { errorInView, type Piece } from '../user/pieces.js';
import { PAPER_WEIGHTS, shortlist } from '../user/rating.js';
import { SLICE_RULES, type SliceRule } from '../user/schema.js';
import { VIEWS, type View } from '../volume/view.js';
import { COST_OF_A_SETTING, turnAt } from './error-choice.js';
import { bestOf, inPercent, rounded, shareOf, type Estimate } from './estimate.js';
import type { Aimed } from './recordings.js';

/** The shares of choices that lie in the rule's slice or beside it, elsewhere in its view, and anywhere. */
const [AT_BEST, IN_VIEW, ANYWHERE] = [0.8, 0.1, 0.1];
const VIEW_REWARDS = [PAPER_WEIGHTS.viewReward, 0, 0.3, 1];
/** A view with a smaller share of the actions may be left out. */
const RARE_VIEW = 0.03;

/** How a recorded slice stands to a rule's choice. */
interface Outcome {
  /** Infinity in another view. */
  readonly slicesApart: number;
  /** The error's slices beside the rule's, in the rule's view, and in all views that were open. */
  readonly beside: number;
  readonly inView: number;
  readonly inAll: number;
}

function outcomesOf(seen: Aimed, wanted: readonly View[], rule: SliceRule): Outcome[] {
  const { target, situation, earlier } = seen;
  const attention = new Attention(false);
  attention.recall(earlier);
  const usable = usableViews(situation.grid, wanted);
  const untried = attention.untriedViews(target.error, usable);
  const views = (untried.length > 0 ? untried : usable).map((view) => errorInView(target.error, view));
  const turn = { ...turnAt(seen), situation: situationOf(target.error, situation) };
  const rated = SLICE_PARTS[rule](views, target.error, turn);
  const pieces = views.flatMap((view) => view.pieces);
  return VIEW_REWARDS.map((reward) => {
    const [{ item: best }] = shortlist(rewardView(rated, earlier.at(-1)?.view, reward));
    const apart = ({ view, slice }: Pick<Piece, 'view' | 'slice'>): number =>
      view === best.view ? Math.abs(slice - best.slice) : Infinity;
    const [beside, inView] = [(slices: number) => slices === 1, Number.isFinite].map(
      (holds) => pieces.filter((piece) => holds(apart(piece))).length,
    );
    return { slicesApart: apart(target.aim), beside, inView, inAll: pieces.length };
  });
}

const knownOutcomes = memoized<Aimed, Map<string, Outcome[]>>(() => new Map());

function outcomeOf(seen: Aimed, views: readonly View[], rule: SliceRule, reward: number): Outcome {
  const [known, key] = [knownOutcomes(seen), `${rule} ${views.join()}`];
  const outcomes = known.get(key) ?? outcomesOf(seen, views, rule);
  known.set(key, outcomes);
  return outcomes[VIEW_REWARDS.indexOf(reward)];
}

function slipOf(outcomes: readonly Outcome[]): number {
  const couldSlip = outcomes.filter(({ slicesApart, beside }) => slicesApart <= 1 && beside > 0);
  return couldSlip.length > 0 ? shareOf(couldSlip, ({ slicesApart }) => slicesApart === 1) : 0;
}

function likelihoodOf({ slicesApart, beside, inView, inAll }: Outcome, slip: number): number {
  const atBest = slicesApart === 0 ? (beside > 0 ? 1 - slip : 1) : slicesApart === 1 ? slip / Math.max(beside, 1) : 0;
  return Math.log(AT_BEST * atBest + (Number.isFinite(slicesApart) ? IN_VIEW / inView : 0) + ANYWHERE / inAll);
}

export function sliceChoiceOf(aimed: readonly Aimed[]): Estimate[] {
  const choices = aimed.filter(({ target, situation }) => target.on && !situation.grid.size.includes(1));
  if (choices.length === 0) return [];
  const used = VIEWS.filter((view) => shareOf(choices, ({ target }) => target.aim.view === view) >= RARE_VIEW);
  const models = (used.length < VIEWS.length ? [VIEWS, used] : [VIEWS]).flatMap((views) =>
    SLICE_RULES.flatMap((rule) => VIEW_REWARDS.map((reward) => ({ views, rule, reward }))),
  );
  const { views, rule, reward, slip, outcomes } = bestOf(
    models.map((model) => {
      const outcomes = choices.map((seen) => outcomeOf(seen, model.views, model.rule, model.reward));
      const slip = model.rule === 'random' ? 0 : slipOf(outcomes);
      const each = outcomes.map((one) => (model.rule === 'random' ? -Math.log(one.inAll) : likelihoodOf(one, slip)));
      const cost = COST_OF_A_SETTING * (Number(model.views !== VIEWS) + Number(model.reward !== VIEW_REWARDS[0]));
      return { ...model, slip, outcomes, score: sum(each) - cost };
    }),
  );
  const agreeing = inPercent(shareOf(outcomes, ({ slicesApart }) => slicesApart <= 1));
  const settings = {
    slice: rule,
    slip: rounded(slip),
    ...(views !== VIEWS && { views: [...views] }),
    ...(reward !== VIEW_REWARDS[0] && { weights: { view_reward: reward } }),
  };
  const basis =
    rule === 'random' ? 'no fixed rule foretells the choices' : `it foretells ${agreeing} to within one slice`;
  return [{ settings, actions: choices.length, basis }];
}
