// Each case's difference between two editors, as one sorted plot.
import { groupBy, range } from '../../src/base/collections.js';
import { partialMean } from '../../src/base/summary-statistics.js';
import { counted } from '../../src/base/text-table.js';
import type { Point } from '../page/chart-spec.js';
import { chart } from '../page/chart.js';
import { html, type Content } from '../page/html.js';
import { select } from '../page/parts.js';
import { leadingCurve, type Choice } from './choice.js';
import { FULL_WIDTH } from './curves-view.js';
import { stepLimit, valueOf, type Curve, type ReportData, type ReportTrial } from './data.js';
import { badness, changeText, shortTitle, titleFor, valueText } from './labels.js';
import { stepLink } from './links.js';
import { meanOverSteps } from './trial-figures.js';

/** More cases have no room for their names on the axis. */
const MOST_NAMED = 60;

type TrialPair = readonly [first: ReportTrial, second: ReportTrial];

/** By default the editor that was named last, such as the new version, is set against the one that was named first. */
function editorsOf({ editors }: ReportData, choice: Choice): [first: string, second: string] {
  const first = editors.includes(choice.first) ? choice.first : editors[editors.length - 1];
  const others = editors.filter((editor) => editor !== first);
  return [first, others.includes(choice.second) ? choice.second : others[0]];
}

/** The trials of one case in which both editors met the same user with the same seed. */
function pairsOf(ofCase: readonly ReportTrial[], editors: readonly string[]): TrialPair[] {
  return [...groupBy(ofCase, ({ user, seed }) => JSON.stringify([user, seed])).values()].flatMap((alike) => {
    const [first, second] = editors.map((editor) => alike.find((trial) => trial.editor === editor));
    return first && second ? [[first, second] as const] : [];
  });
}

/** Leads to both editors side by side, at the step that most widened the gap in the direction of `sign`. */
function widestStepLink(pairs: readonly TrialPair[], curve: Curve, steps: number, sign: number): string {
  const gapAt = ([first, second]: TrialPair, step: number): number =>
    sign * ((valueOf(first, curve, step) ?? NaN) - (valueOf(second, curve, step) ?? NaN));
  let widest = { pair: pairs[0], step: 1, growth: -Infinity };
  for (const pair of pairs) {
    for (const step of range(steps)) {
      const growth = gapAt(pair, step + 1) - gapAt(pair, step);
      if (growth > widest.growth) widest = { pair, step: step + 1, growth };
    }
  }
  return stepLink(widest.pair[0], widest.step, { beside: widest.pair[1].editor });
}

export function differencesSection(data: ReportData, trials: readonly ReportTrial[], choice: Choice): Content {
  if (data.editors.length < 2 || data.cases.length < 2) return null;
  const [editors, curve] = [editorsOf(data, choice), leadingCurve(choice)];
  const steps = stepLimit(
    data,
    trials.filter(({ editor }) => editors.includes(editor)),
  );
  const figureOf = (trial: ReportTrial): number | null =>
    choice.by === 'end' ? valueOf(trial, curve, steps) : meanOverSteps(trial, curve, steps);
  const cases = [...groupBy(trials, (trial) => trial.case)]
    .map(([name, ofCase]) => {
      const pairs = pairsOf(ofCase, editors).filter((pair) => pair.every((trial) => figureOf(trial) !== null));
      const [first, second] = [0, 1].map((side) => partialMean(pairs.map((pair) => figureOf(pair[side]))).mean ?? NaN);
      return { name, pairs, first, second, difference: first - second };
    })
    .filter(({ pairs }) => pairs.length > 0)
    .sort((a, b) => badness(curve, b.difference) - badness(curve, a.difference));
  const isNamed = cases.length <= MOST_NAMED;
  const points = cases.map(({ name, pairs, first, second, difference }, at): Point & { y: number } => ({
    x: isNamed ? at : at + 1,
    y: difference,
    note: `${name}: ${changeText(curve, difference)} (${valueText(curve, first)} against ${valueText(curve, second)})`,
    href: widestStepLink(pairs, curve, steps, Math.sign(difference)),
  }));
  const series = [-1, 1, 0].flatMap((sign, at) => {
    const own = points.filter(({ y }) => Math.sign(badness(curve, y)) === sign);
    const name = `${sign === 0 ? 'The same' : `${editors[at]} is better`} in ${counted(own.length, 'case')}`;
    return own.length > 0 ? { name, points: own, look: data.editors.indexOf(editors[at]) } : [];
  });
  const options = (names: readonly string[]): [string, string][] => names.map((name) => [name, name]);
  const plot =
    cases.length > 0 &&
    chart({
      kind: 'bars',
      x: isNamed ? { label: '', names: cases.map(({ name }) => name) } : { label: 'Cases, sorted', whole: true },
      y: { label: `Difference in ${shortTitle(curve)}` },
      series,
      legend: true,
      size: [FULL_WIDTH, 240],
    });
  return html`<section>
    <div class="controls">
      <h2>${titleFor('Difference per case', trials)}</h2>
      ${select('first', '', options(data.editors), editors[0])}
      ${select('second', 'minus', options(data.editors.filter((name) => name !== editors[0])), editors[1])}
      ${select(
        'by',
        '',
        [
          ['mean', 'mean over the steps'],
          ['end', `after ${counted(steps, 'step')}`],
        ],
        choice.by,
      )}
      <span class="muted">Click a bar to open the step that most widened the gap.</span>
    </div>
    ${plot || html`<p class="muted">No case has this measure for both editors.</p>`}
  </section>`;
}
