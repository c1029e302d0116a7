// What stands above the viewer: the choice of trial, a strip of its steps, and what was found at this one.
import { join } from 'shlex';
import { range } from '../../src/base/collections.js';
import { panels, type Chart } from '../page/chart.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, command, select, withUnits } from '../page/parts.js';
import { chosenTrials, leadingCurve, type Choice } from './choice.js';
import { curveCharts } from './curves.js';
import { finalStep, type ReportData, type ReportTrial } from './data.js';
import type { Lack, PageData } from './detail.js';
import { shortTitle } from './labels.js';
import { caseLink, findingLink, stepLink } from './links.js';
import { findingsAt, lastStepOf, siblingsOf, type StepRoute } from './route.js';

/** The strip has the steps this near to the one on show, and all with an event. */
const STRIP_REACH = 40;

export const linkTo = ({ trials: [trial, beside] }: StepRoute, step: number, show?: StepRoute['show']): string =>
  stepLink(trial, step, { beside: beside?.editor, show });

/** Each option's value is the address that it leads to. */
function trialChoices(data: ReportData, route: StepRoute): Content {
  const {
    trials: [trial, beside],
    step,
  } = route;
  const here = linkTo(route, step);
  const choices = (['case', 'editor', 'user', 'seed'] as const).map((part) => {
    const siblings = siblingsOf(data, trial, part);
    const besideOf = (other: ReportTrial): string | undefined => (other === beside ? trial : beside)?.editor;
    const options = siblings.map(
      (other) => [stepLink(other, step, { beside: besideOf(other) }), String(other[part])] as const,
    );
    return (part !== 'seed' || siblings.length > 1) && select(part, part, options, here);
  });
  const others = siblingsOf(data, trial, 'editor').filter((other) => other !== trial);
  const besides = others.map(({ editor }) => [stepLink(trial, step, { beside: editor }), editor] as const);
  return [
    choices,
    others.length > 0 && select('beside', 'beside', [[stepLink(trial, step), 'nothing'], ...besides], here),
  ];
}

function eventAt(
  data: ReportData,
  trials: readonly ReportTrial[],
  step: number,
): readonly [sign: string, name: string] | null {
  if (trials.some((trial) => trial.failure !== null && finalStep(trial) === step)) return ['✕', 'editor failed'];
  if (findingsAt(data, trials, step).length > 0) return ['◆', 'finding'];
  return trials.some(({ setbacks }) => setbacks.some((setback) => setback.step === step)) ? ['▼', 'setback'] : null;
}

function stepStrip(data: ReportData, route: StepRoute): Html {
  const links = range(lastStepOf(route.trials) + 1).map((step) => {
    const [sign, name] = eventAt(data, route.trials, step) ?? [];
    if (!sign && Math.abs(step - route.step) > STRIP_REACH) return null;
    const current = String(step === route.step);
    return html`<a href="${linkTo(route, step)}" aria-current="${current}" class="${sign && 'fail'}" title="${name}"
      >${sign}${step}</a
    >`;
  });
  return html`<div class="strip">
    <span>step</span>${links}<span class="muted">or press <kbd>←</kbd> <kbd>→</kbd></span>
  </div>`;
}

export function stepHeader(data: ReportData, route: StepRoute): Html {
  const findings = findingsAt(data, route.trials, route.step).map((finding) => {
    // A lockstep finding lies on the base's mask and stroke, which the new editor's own trial need not have met.
    const isElsewhere = route.show === 'stroke' || !route.trials.some(({ id }) => id === finding.trial);
    const link = isElsewhere && html`<a href="${findingLink(data, finding)}">Show it →</a>`;
    return html`<p class="finding">
      ${badge(finding.outcome, finding.check)} ${withUnits(finding.message)}
      ${finding.reason !== undefined && '(accepted)'} ${link}
    </p>`;
  });
  return html`<nav class="controls">
      <span><a href="#">Overview</a> › <a href="${caseLink(route.trials[0].case)}">Case</a> ›</span>
      ${trialChoices(data, route)}
    </nav>
    ${stepStrip(data, route)} ${findings}`;
}

/** The curves of the trials on show, with a line at the step. */
export function stepCurves(data: ReportData, route: StepRoute, choice: Choice, isWide: boolean): Html {
  const leading = leadingCurve(choice);
  const trials = chosenTrials(route.trials, { tag: '', label: choice.label });
  const charts = ([leading, leading === 'hausdorff' ? 'jaccard' : 'hausdorff'] as const).map((curve): Chart => {
    const [spec] = curveCharts(data, trials, curve, choice.over);
    const series = spec.series.map((line) => ({
      ...line,
      points: line.points.map((point) => ({ ...point, href: linkTo(route, point.step) })),
    }));
    const { points } = series[0];
    const here = { axis: 'x', at: points[Math.min(route.step, points.length - 1)].x, label: '▾' } as const;
    const guides = [...(spec.guides ?? []).filter(({ axis }) => axis === 'y'), here];
    return {
      ...spec,
      series,
      guides,
      y: { label: shortTitle(curve) },
      title: trials[0].course?.name,
      legend: false,
      size: [isWide ? 630 : 300, 185],
    };
  });
  return panels('Curves', [charts]);
}

/** Says what the report lacks of a trial, and how to get it. */
export function lackNote(
  { folders, images }: PageData,
  { key }: ReportTrial,
  lack: Lack,
  what: 'image' | 'masks',
): Content {
  const whole = join([
    'segsim',
    'report',
    ...folders,
    `--case=${key.case}`,
    ...(images ? [] : ['--no-images']),
    '--out',
    'case.html',
  ]);
  const notes: Record<Lack, Content> = {
    size: [`To keep this file small, it lacks this case's ${what}. For a report of this case alone:`, command(whole)],
    files: html`The case's files had moved or changed when this report was written, so it lacks the ${what}.
      <code>segsim report --suite</code> finds files that have moved.`,
    'no-images': 'This report holds no image data, and shows the masks alone.',
  };
  return html`<div class="note">${notes[lack]}</div>`;
}
