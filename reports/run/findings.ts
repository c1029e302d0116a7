// A verdict and its findings, at the top of the overview.
import { counted } from '../../src/base/text-table.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, command, withUnits } from '../page/parts.js';
import { placeText } from '../verdict-text.js';
import type { ReportData, ReportFinding, ReportVerdict } from './data.js';
import { effectsPart } from './effects.js';
import { findingLink } from './links.js';

export const VERDICT_ID = 'verdict';

const MOST_OPEN = 6;
const MOST_LISTED = 500;

const VERDICT_WORDS = { pass: 'Pass', fail: 'Fail', unsure: 'No verdict' };

function findingItem(data: ReportData, finding: ReportFinding): Html {
  const { outcome, check, message, example, replay, id, reason } = finding;
  const link = findingLink(data, finding);
  const target = finding.case === null ? `worst: ${example?.case}, step ${example?.step}` : `step ${example?.step}`;
  return html`<li>
    ${badge(outcome, check)}
    <div>
      <b>${placeText(finding)}</b
      >${outcome !== 'pass' && html` <small class="muted">id <code>${id}</code></small>`}<br />${withUnits(message)}
      ${reason !== undefined && html`<br /><span class="muted">Accepted: ${reason}</span>`}
      ${
        replay &&
        html`<details>
          <summary class="muted">replay command</summary>
          ${command(replay)}
        </details>`
      }
    </div>
    ${link && html`<a href="${link}">Open ${target} →</a>`}
  </li>`;
}

function findingList(data: ReportData, findings: readonly ReportFinding[]): Content {
  const unlisted = findings.length - MOST_LISTED;
  return html`<ul class="findings">
      ${findings.slice(0, MOST_LISTED).map((finding) => findingItem(data, finding))}
    </ul>
    ${unlisted > 0 && html`<p class="muted">… and ${unlisted} more, which <code>--json</code> lists.</p>`}`;
}

export function verdictSection(data: ReportData, verdict: ReportVerdict): Html {
  const { summary, effects, findings, accepted, improvements, notes, cases, checks } = verdict;
  const folded = (list: readonly ReportFinding[], noun: string): Content =>
    list.length > 0 &&
    html`<details>
      <summary>${counted(list.length, noun)}</summary>
      ${findingList(data, list)}
    </details>`;
  return html`<section id="${VERDICT_ID}">
    <h2>
      ${badge(verdict.verdict, VERDICT_WORDS[verdict.verdict])}
      ${findings.length > 0 ? counted(findings.length, 'finding') : 'No finding'} in ${counted(cases.length, 'case')}
      <small class="muted">checked: ${checks.join(', ')}</small>
    </h2>
    <p>${withUnits(summary)}</p>
    ${findingList(data, findings.slice(0, MOST_OPEN))} ${folded(findings.slice(MOST_OPEN), 'more finding')}
    ${folded(accepted, 'accepted finding')} ${folded(improvements, 'improvement')} ${effectsPart(effects)}
    ${notes.map((note) => html`<p class="muted">${note}</p>`)}
  </section>`;
}
