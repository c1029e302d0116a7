// The trials that an editor ended, by cause.
import { groupBy } from '../../src/base/collections.js';
import { counted } from '../../src/base/text-table.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, logView } from '../page/parts.js';
import { finalStep, type ReportData, type ReportTrial } from './data.js';
import { STOP_LABELS } from './labels.js';
import { stepLink } from './links.js';

const MOST_OPEN = 12;
const MOST_CAUSES = 500;
const MOST_LINKS = 200;

/** A program's exit code says little, so its last line of output counts too. Numbers and the case's name do not. */
function causeOf({ editor, failure, failureLog = '', key }: ReportTrial): string {
  const [message] = (failure ?? '').split('\n');
  const lastLine = failureLog.slice(failureLog.lastIndexOf('\n') + 1);
  const words = `${message}\n${lastLine}`.split(/([\s'"/\\,:()])/).filter((word) => word !== key.case);
  return JSON.stringify([editor, words.join('').replace(/\b(0x[\da-f]+|[\d.]+)/gi, '')]);
}

function causeItem(trials: readonly ReportTrial[], isFirst: boolean): Html {
  const [first] = trials;
  const place = (trial: ReportTrial): string =>
    `${trial.case}, user ${trial.user}${trial.seed === 0 ? '' : `, seed ${trial.seed}`}, step ${finalStep(trial)}`;
  const link = (trial: ReportTrial, text: string): Html =>
    html`<a href="${stepLink(trial, finalStep(trial))}">${text}</a>`;
  const all = html`<details>
    <summary class="muted">the ${trials.length} trials</summary>
    ${trials.slice(0, MOST_LINKS).map((trial) => html`${link(trial, place(trial))}<br />`)}
    ${trials.length > MOST_LINKS && '… the table of cases has the others.'}
  </details>`;
  const log =
    first.failureLog &&
    html`<details ${isFirst && 'open'}>
      <summary class="muted">its log ends: <code>${first.failureLog.split('\n').at(-1)?.slice(-200)}</code></summary>
      ${logView(first.failureLog)}
    </details>`;
  return html`<li>
    ${badge('fail', counted(trials.length, 'trial'))}
    <div>
      <b>${first.editor}</b>: ${STOP_LABELS[first.stop]}<br />${first.failure?.split('\n')[0]}${log}${trials.length > 1 && all}
    </div>
    ${link(first, `Open ${first.case}, step ${finalStep(first)} →`)}
  </li>`;
}

export function failuresSection({ trials }: ReportData): Content {
  const failed = trials.filter(({ failure }) => failure !== null);
  if (failed.length === 0) return null;
  const causes = [...groupBy(failed, causeOf).values()].sort((a, b) => b.length - a.length);
  const items = causes.slice(0, MOST_CAUSES).map((own) => causeItem(own, causes.length === 1));
  const more = html`<details>
    <summary>${counted(causes.length - MOST_OPEN, 'more cause')}</summary>
    <ul class="findings">
      ${items.slice(MOST_OPEN)}
    </ul>
    ${causes.length > MOST_CAUSES && html`<p class="muted">… the table of cases has the others.</p>`}
  </details>`;
  return html`<section id="failures">
    <h2>
      ${counted(failed.length, 'trial')} failed <small class="muted">for ${counted(causes.length, 'cause')}</small>
    </h2>
    <ul class="findings">
      ${items.slice(0, MOST_OPEN)}
    </ul>
    ${causes.length > MOST_OPEN && more}
  </section>`;
}
