// What stands beside the viewer: what the user did and why, what came of it, the editor's log, and how to repeat it.
import { counted } from '../../src/base/text-table.js';
import type { Gesture } from '../../src/editing/contract.js';
import type { Action } from '../../src/runs/trial-record.js';
import { voxelVolumeMm3, type Voxel } from '../../src/volume/grid.js';
import { voxelCount, type Mask } from '../../src/volume/mask.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, command, withUnits } from '../page/parts.js';
import { INK, strokeFocus } from '../page/scene.js';
import { sliceName } from '../page/slice-frame.js';
import { finalStep, type Curve } from './data.js';
import type { CaseDetail } from './detail.js';
import { badness, CURVE_LABELS, STOP_LABELS, valueText } from './labels.js';
import { heartOf, worstHarmOf, type Moment } from './moment.js';

const SHOWN_MEASURES = ['jaccard', 'hausdorff', 'assd', 'largest_error_mm3'] as const;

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

function story({ trial, step, action, given, result }: Moment, theCase: CaseDetail): Html {
  if (step > finalStep(trial)) return html`This trial ended at step ${finalStep(trial)}: ${STOP_LABELS[trial.stop]}.`;
  if (!action) return step === 0 ? html`The mask to be corrected.` : html`The editor failed outside an edit.`;
  const { kind, intent, view, slice } = action.interaction;
  const [number, place] = sliceName(theCase, view, slice);
  return html`The user ${action.undo && html`<b>undoes</b> step ${(given?.step ?? 0) + 1}, and`} ${GESTURE_VERBS[kind]}
    to <b>${intent}</b> in
    <button class="link" value="${view}" data-voxel="${strokeFocus(action.interaction).join()}">
      ${view} ${number}
    </button>
    <span class="place">(${place}).</span> ${result?.refused && html`The editor <b>refuses</b>.`}
    ${step === trial.lastStep && trial.failure === null && `The trial ends here: ${STOP_LABELS[trial.stop]}.`}`;
}

function measureRow(curve: Curve, before: number | null | undefined, after: number | null, isSetback = false): Html {
  const change = before === undefined || before === null || after === null ? 0 : after - before;
  const isSame = valueText(curve, Math.abs(change)) === valueText(curve, 0);
  const tone = badness(curve, change) > 0 ? 'fail' : 'pass';
  const changeText = `${change > 0 ? '+' : '−'}${valueText(curve, Math.abs(change))}`;
  return html`<tr data-measure="${curve}">
    <td>${CURVE_LABELS[curve].title}</td>
    <td class="number">
      ${before !== undefined && html`<span class="muted">${valueText(curve, before)} →</span>`}
      ${valueText(curve, after)}
    </td>
    <td class="number ${tone}">${isSetback && html`<span title="setback">▼</span> `}${!isSame && changeText}</td>
  </tr>`;
}

function measureTable({ trial, given, result }: Moment): Content {
  if (!result) return null;
  const isSetback = (curve: Curve): boolean =>
    given?.step === (result.step ?? NaN) - 1 &&
    trial.setbacks.some(({ step, measure }) => step === result.step && measure === curve);
  const { measures, oracleDistance, accepted } = result;
  return html`<table>
      ${SHOWN_MEASURES.map((key) => measureRow(key, given?.measures[key], measures[key], isSetback(key)))}
      ${oracleDistance !== undefined && measureRow('oracle_distance', given?.oracleDistance, oracleDistance)}
    </table>
    ${accepted !== undefined && html`<p>${accepted ? badge('pass', 'the oracle accepts') : badge('fail', 'the oracle rejects')}</p>`}`;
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

export function stepFacts(moment: Moment, theCase: CaseDetail): Content {
  const { trial, action, log, replay } = moment;
  return [
    !moment.result &&
      html`<p>${badge('fail', STOP_LABELS[trial.stop])}</p>
        <pre class="failure">${trial.failure}</pre>`,
    html`<p class="story">${story(moment, theCase)}</p>`,
    effects(moment, theCase),
    measureTable(moment),
    action && reasons(action, theCase),
    log !== undefined && html`<h3>Editor's log ${!log && html`<small class="muted">none for this step</small>`}</h3>`,
    log && html`<pre class="log">${log}</pre>`,
    action && [html`<h3>Repeat this step</h3>`, command(replay)],
  ];
}
