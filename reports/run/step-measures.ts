// The table of a step's measures, before and after it.
import { html, type Content, type Html } from '../page/html.js';
import { badge } from '../page/parts.js';
import { ofLabel, valueOf, type Curve } from './data.js';
import { badness, changeText, CURVE_LABELS, valueText } from './labels.js';
import type { Moment } from './moment.js';

const SHOWN_MEASURES = ['jaccard', 'hausdorff', 'assd', 'largest_error_mm3'] as const;
/** For a label map these are shown twice: for the label that is being corrected, and as the mean over labels. */
const LABEL_MEASURES = ['jaccard', 'hausdorff'] as const;

function measureRow(curve: Curve, before: number | null | undefined, after: number | null, isSetback = false): Html {
  const change = before === undefined || before === null || after === null ? 0 : after - before;
  const isSame = valueText(curve, Math.abs(change)) === valueText(curve, 0);
  const tone = badness(curve, change) > 0 ? 'fail' : 'pass';
  return html`<tr data-measure="${curve}">
    <td>${CURVE_LABELS[curve].title}</td>
    <td class="number">
      ${before !== undefined && html`<span class="muted">${valueText(curve, before)} →</span>`}
      ${valueText(curve, after)}
    </td>
    <td class="number ${tone}">
      ${isSetback && html`<span title="setback">▼</span> `}${!isSame && changeText(curve, change)}
    </td>
  </tr>`;
}

/** `labelName` is that of the moment's label. */
export function measureTable({ trial, given, result }: Moment, labelName: string): Content {
  if (!result) return null;
  const { step, measures, oracleDistance, accepted } = result;
  const isSetback = (curve: Curve): boolean =>
    given?.step === (step ?? NaN) - 1 && trial.setbacks.some((each) => each.step === step && each.measure === curve);
  const own = ofLabel(trial, labelName);
  const title = (text: string): Html =>
    html`<tr>
      <th colspan="3">${text}</th>
    </tr>`;
  const ofOwnLabel = own &&
    step !== undefined && [
      title(labelName),
      LABEL_MEASURES.map((key) =>
        measureRow(key, given ? valueOf(own, key, given.step) : undefined, valueOf(own, key, step)),
      ),
    ];
  const keys = trial.labels ? LABEL_MEASURES : SHOWN_MEASURES;
  return html`<table>
      ${ofOwnLabel}${trial.labels && title('Mean over labels')}
      ${keys.map((key) => measureRow(key, given?.measures[key], measures[key], isSetback(key)))}
      ${oracleDistance !== undefined && measureRow('oracle_distance', given?.oracleDistance, oracleDistance)}
    </table>
    ${accepted !== undefined && html`<p>${accepted ? badge('pass', 'the oracle accepts') : badge('fail', 'the oracle rejects')}</p>`}`;
}
