// What stands beside the viewer: what the user did and why, what came of it, the editor's log, and how to repeat it.
import { counted } from '../../src/base/text-table.js';
import type { Gesture } from '../../src/editing/contract.js';
import type { Action } from '../../src/runs/trial-record.js';
import { voxelVolumeMm3, type Voxel } from '../../src/volume/grid.js';
import { maskOfLabel } from '../../src/volume/label-masks.js';
import { intersect } from '../../src/volume/mask-algebra.js';
import { isEmpty, voxelCount, type Mask } from '../../src/volume/mask.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, command, logView, withUnits } from '../page/parts.js';
import { INK, strokeFocus } from '../page/scene.js';
import { sliceName } from '../page/slice-frame.js';
import { crossingNear } from '../page/stroke-shapes.js';
import { finalStep, type ReportTrial } from './data.js';
import type { CaseDetail } from './detail.js';
import { STOP_LABELS } from './labels.js';
import type { Moment } from './moment.js';
import { heartOf, worstHarmOf } from './opening.js';
import { measureTable } from './step-measures.js';

const GESTURE_VERBS: Record<Gesture, string> = {
  sketch: 'sketches',
  click: 'clicks',
  scribble: 'scribbles',
  box: 'draws a box',
  box3d: 'draws a box in 3D',
  lasso: 'draws a lasso',
};

function volumeText(voxels: number, { grid }: CaseDetail): string {
  const mm3 = voxels * voxelVolumeMm3(grid.spacingMm);
  const digits = mm3 < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 };
  return withUnits(`${mm3.toLocaleString('en', digits)} mm³`);
}

const nameOf = ({ labels }: CaseDetail, label: number): string =>
  labels.find((each) => each.label === label)?.name ?? '';

function story({ trial, step, action, label, given, result }: Moment, theCase: CaseDetail): Content {
  if (step > finalStep(trial)) return `This trial ended at step ${finalStep(trial)}: ${STOP_LABELS[trial.stop]}.`;
  const name = trial.labels && html` <b>${nameOf(theCase, label)}</b>`;
  if (step === 0) {
    const what =
      theCase.start === 'editor' ? "The editor's own prediction, before any input." : 'The mask to be corrected.';
    return [what, name && html` In front:${name}.`];
  }
  if (!action) return 'The editor failed outside an edit.';
  const { interaction } = action;
  const { kind, intent, view, slice, strokes, round } = interaction;
  const [number, place] = sliceName(theCase, view, slice);
  const times = strokes.length > 1 && kind === 'click' && `${strokes.length} times`;
  return html`${round && `Round ${round.number}. `}The user
    ${action.undo && html`<b>undoes</b> step ${(given?.step ?? 0) + 1}, and`} ${GESTURE_VERBS[kind]} ${times} to
    <b>${intent}</b>${name} ${kind === 'box3d' ? 'around' : 'in'}
    <button class="link" value="${view}" data-voxel="${crossingNear(interaction, strokeFocus(interaction)).join()}">
      ${view} ${number}
    </button>
    <span class="place">(${place}).</span> ${result?.refused && html`The editor <b>refuses</b>.`}
    ${step === trial.lastStep && trial.failure === null && `The trial ends here: ${STOP_LABELS[trial.stop]}.`}`;
}

/** What the step took from other labels, the largest first. */
function collateral({ broken, label: edited, before }: Moment, theCase: CaseDetail): Content {
  const losses = theCase.labels
    .filter(({ label }) => label !== edited)
    .map(({ label, name, reference }) => ({
      name,
      lost: intersect(intersect(broken, reference), maskOfLabel(before, label)),
    }))
    .filter(({ lost }) => !isEmpty(lost))
    .sort((a, b) => voxelCount(b.lost) - voxelCount(a.lost));
  const buttons = losses.map(
    ({ name, lost }) =>
      html` <button data-voxel="${heartOf(lost)?.join()}" title="Go to its largest part">
        ${name}: ${volumeText(voxelCount(lost), theCase)}
      </button>`,
  );
  return losses.length > 0 && html`<p class="collateral"><b class="fail">Collateral damage:</b>${buttons}</p>`;
}

function effects(moment: Moment, theCase: CaseDetail): Content {
  const { given, result, mended, broken } = moment;
  if (!given || !result) return null;
  const button = (name: 'mended' | 'broken', mask: Mask, voxel: Voxel | null, help: string): Html =>
    html`<button data-voxel="${voxel?.join()}" title="${help}" ${!voxel && 'disabled'}>
      <i class="key fill" style="color: ${INK[name]}"></i> ${name} ${volumeText(voxelCount(mask), theCase)}
    </button>`;
  return html`<p class="effects">
    ${button('mended', mended, heartOf(mended), 'Go to its largest part')}
    ${button('broken', broken, worstHarmOf(moment, theCase), 'Go to where it is farthest off')}
    ${result.editorMs !== undefined && html`<span class="muted">in ${result.editorMs.toFixed(0)} ms</span>`}
  </p>`;
}

function reasons({ reasons: { errors, slices }, interaction }: Action, theCase: CaseDetail): Content {
  if (errors.length + slices.length === 0) return null;
  const slipped = slices.length > 0 && slices[0].slice !== interaction.slice;
  const ratingCell = (rating: number): Html => html`<td class="number">${rating.toFixed(2)}</td>`;
  const errorRows = errors.map(
    ({ intent, voxels, rating }) =>
      html`<tr>
        <td title="${counted(voxels, 'voxel')}">${intent} ${volumeText(voxels, theCase)}</td>
        ${ratingCell(rating)}
      </tr>`,
  );
  const sliceRows = slices.map(({ view, slice, pixels, rating }) => {
    const [number, place] = sliceName(theCase, view, slice);
    const help = `${place}; ${counted(pixels, 'pixel')} of the error`;
    return html`<tr>
      <td><button class="link" data-slice="${slice}" value="${view}" title="${help}">${view} ${number}</button></td>
      ${ratingCell(rating)}
    </tr>`;
  });
  const ranking = (title: string, rows: readonly Html[]): Content =>
    rows.length > 0 &&
    html`<table>
      <thead>
        <tr>
          <th>${title}</th>
          <th class="number">Rating</th>
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>`;
  return html`<h3>
      Why there
      <small class="muted"
        >${slipped ? 'the hand slipped off the best slice' : 'the user takes the best of each'}</small
      >
    </h3>
    <div class="reasons">${ranking('Error', errorRows)}${ranking('Slice of it', sliceRows)}</div>`;
}

const failureFacts = ({ stop, failure }: ReportTrial): Html =>
  html`<p>${badge('fail', STOP_LABELS[stop])}</p>
    <pre class="failure">${failure}</pre>`;

const logFacts = (log: string): Content => [
  html`<h3>Editor's log ${!log && html`<small class="muted">none for this step</small>`}</h3>`,
  log && logView(log),
];

/** What the report keeps of a failed trial even where it has no room for its masks. */
export const cutFailureFacts = (trial: ReportTrial): Content =>
  trial.failure !== null &&
  html`<section class="facts">
    <h3>${trial.editor}, step ${finalStep(trial)}</h3>
    ${failureFacts(trial)}${logFacts(trial.failureLog ?? '')}
  </section>`;

export function stepFacts(moment: Moment, theCase: CaseDetail): Content {
  const { trial, action, result, log, replay } = moment;
  const ownLog = log !== undefined && logFacts(log);
  return [
    !result && [failureFacts(trial), ownLog],
    html`<p class="story">${story(moment, theCase)}</p>`,
    effects(moment, theCase),
    collateral(moment, theCase),
    measureTable(moment, nameOf(theCase, moment.label)),
    action && reasons(action, theCase),
    result && ownLog,
    action && [html`<h3>Repeat this step</h3>`, command(replay)],
  ];
}
