import { groupBy } from '../../src/base/collections.js';
import type { Grades } from '../../src/oracles/graphic/grades-schema.js';
import type { SampledCase } from '../../src/oracles/graphic/grades.js';
import { significant } from '../../src/oracles/graphic/verdict.js';
import { chart, panels, type Chart } from '../page/chart.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, table, type Column } from '../page/parts.js';
import { renderPage } from '../page/shell.js';
import { anchorOf, caseCards, remarksOn, verdictBadge, type RemarkedCase } from './cards.js';
import { criterionTable, detectionTable, gradeTable, LETTERS, thresholdSentence, type SideBySide } from './tables.js';

/** The limit for the outlines of all systems together. Past it, the milder failures get none. */
const MOST_PICTURE_BYTES = 40e6;

const CHARTS_IN_A_ROW = 3;
const MOST_OPEN_WARNINGS = 5;

function systemsTable({ header: [corner, ...systems], rows }: SideBySide): Html {
  const columns = systems.map((title, i): Column<readonly string[]> => ({
    title,
    value: (row) => parseFloat(row[i + 1]),
    cell: (row) => row[i + 1],
  }));
  return html`<div style="flex: 1 1 380px">
    ${table([{ title: corner, cell: (row) => row[0] }, ...columns], rows)}
  </div>`;
}

function overview(grades: Grades): Html {
  const bars = chart({
    kind: 'bars',
    x: { label: '', names: grades.criteria.map(({ name }) => name) },
    y: { label: 'cases that pass, %', include: [0, 100] },
    series: grades.systems.map(({ name, criteria }) => ({
      name,
      points: criteria.map((score, x) => ({ x, y: 100 * score.pass_rate })),
    })),
    size: [640, 270],
  });
  return html`<section>
      <h2>Systems</h2>
      <p>${thresholdSentence(grades)} Grades run from 0 to 10, and do not depend on the threshold.</p>
      <div class="row">
        <div style="flex: 1 1 380px">
          ${systemsTable(gradeTable(grades))}
          <h3>The oracle</h3>
          <pre>${grades.oracle}</pre>
        </div>
        ${systemsTable(detectionTable(grades))}
      </div>
    </section>
    ${
      grades.criteria.length > 1 &&
      html`<section>
        <h2>Each feature alone, and overlap</h2>
        <div class="row">${systemsTable(criterionTable(grades))}${bars}</div>
      </section>`
    }`;
}

function sweeps({ sweep, criteria, systems, threshold_rule: rule }: Grades): Content {
  if (!sweep) return null;
  const charts = criteria.map(({ name: title }, i): Chart => ({
    title,
    x: { label: LETTERS[sweep.over] },
    y: { label: 'cases that pass, %', include: [0, 100] },
    series: systems.map(({ name, criteria: scores }) => ({
      name,
      points: (scores[i].sweep ?? []).map((rate, step) => ({ x: sweep.values[step], y: 100 * rate })),
    })),
    guides:
      rule.by === sweep.over && rule.value > sweep.values[0] ? [{ axis: 'x', at: rule.value, label: 'chosen' }] : [],
  }));
  const rows = [...groupBy(charts, (each) => Math.floor(charts.indexOf(each) / CHARTS_IN_A_ROW)).values()];
  return html`<section id="sweep">
    <h2>Pass rate over ${LETTERS[sweep.over]}</h2>
    ${panels('Pass rates', rows)}
  </section>`;
}

function caseTable({ systems }: Grades, remarked: readonly (readonly RemarkedCase[])[]): Html {
  const columns = systems.map(({ name, cases }, system): Column<number> => {
    const remarks = new Map(remarked[system].map(({ row, flag }) => [row, flag]));
    return {
      title: name,
      value: (row) => cases[row].distance,
      cell(row) {
        const { distance, pass, failed_on: features } = cases[row];
        const flag = remarks.get(row);
        const verdict = html`${significant(distance)} ${verdictBadge(cases[row], features[0])}
        ${pass && flag && badge('unsure', flag)}`;
        return flag ? html`<a href="#${anchorOf(system, row)}">${verdict}</a>` : verdict;
      },
    };
  });
  const [{ cases }] = systems;
  return html`<section id="cases">
    <h2>Distance of each case</h2>
    ${table([{ title: 'Case', cell: (row) => cases[row].case }, ...columns], [...cases.keys()])}
  </section>`;
}

function warningNotes(warnings: readonly string[]): Content {
  if (warnings.length === 0) return null;
  const notes = warnings.map((warning) => html`<p class="note">Warning: ${warning}</p>`);
  const rest = notes.slice(MOST_OPEN_WARNINGS);
  return html`<section id="warnings">
    ${notes.slice(0, MOST_OPEN_WARNINGS)}
    ${
      rest.length > 0 &&
      html`<details>
        <summary>${rest.length} more</summary>
        ${rest}
      </details>`
    }
  </section>`;
}

/** `cases` are those that were graded, in their order. */
export function gradesPage(grades: Grades, cases: readonly SampledCase[], warnings: readonly string[]): string {
  const { systems } = grades;
  const remarked = systems.map((grade, system) => remarksOn(grade, system, cases));
  return renderPage({
    title: `Grades of ${systems.map(({ name }) => name).join(', ')}`,
    body: [
      warningNotes(warnings),
      overview(grades),
      sweeps(grades),
      caseTable(grades, remarked),
      systems.map(({ name }, system) => caseCards(name, system, remarked[system], MOST_PICTURE_BYTES / systems.length)),
    ],
  });
}
