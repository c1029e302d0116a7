// The report's first view. It is written into the file, so it shows at once, and also where scripts are blocked.
import { counted } from '../../src/base/text-table.js';
import type { Summary } from '../../src/runs/figures.js';
import { html, type Content, type Html } from '../page/html.js';
import { table, type Column } from '../page/parts.js';
import { clickTable } from '../run-text.js';
import { FIRST_CHOICE } from './choice.js';
import type { Collected } from './collect.js';
import { longestLimit, type ReportData, type ReportRun } from './data.js';
import { failuresSection } from './failures.js';
import { verdictSection } from './findings.js';
import { rankingSection } from './ranking.js';
import { switchedSections } from './switched.js';
import { editorsTable } from './tables.js';
import { versionsSection } from './versions.js';

function whatRan({ runs }: ReportData): Html {
  const rows = runs.flatMap((run) => run.editors.map((editor) => ({ run, ...editor })));
  const columns: Column<ReportRun['editors'][number] & { run: ReportRun }>[] = [
    { title: 'Run', cell: ({ run }) => run.name },
    { title: 'Editor', cell: ({ name }) => name },
    { title: 'Version', cell: ({ version }) => version ?? '–' },
    { title: 'Given as', cell: ({ spec }) => html`<code>${spec}</code>` },
    { title: 'Options', cell: ({ options }) => Object.entries(options).map(([key, value]) => `${key}=${value} `) },
    { title: 'Steps', value: ({ run }) => run.settings.steps },
    { title: 'Seeds', cell: ({ run }) => run.seeds.join(', ') },
    { title: 'segsim', cell: ({ run: { versions } }) => `${versions.segsim}, user rules ${versions.user}` },
  ];
  return html`<details class="card">
    <summary>What was run</summary>
    ${table(columns, rows)}
  </details>`;
}

function clicksPart(data: ReportData, summary: readonly Summary[]): Content {
  const { header, rows, note } = clickTable(summary, {
    steps: longestLimit(data, data.trials),
    targetJaccard: data.targetJaccard,
  });
  const columns = header.map((title, at): Column<readonly string[]> => ({
    title,
    cell: (row) => row[at],
    ...(at >= 2 && { value: (row) => (Number.isNaN(Number(row[at])) ? null : Number(row[at])) }),
  }));
  return (
    rows.length > 0 &&
    html`<h3>Clicks <small class="muted">${note}</small></h3>
      ${table(columns, rows)}`
  );
}

export function overview({ data, summary, ranking }: Collected): Content {
  const { cases, users, editors, trials, verdict, runs } = data;
  const counts = Object.entries({ case: cases, editor: editors, user: users }).map(([noun, list]) =>
    counted(list.length, noun),
  );
  // The gate's table of effects says how two versions differ.
  const isGated = verdict !== null && runs.length > 1;
  const [curves, ...others] = switchedSections(data).map(
    ({ id, markup }) => html`<div id="${id}">${markup(FIRST_CHOICE)}</div>`,
  );
  return [
    verdict && verdictSection(data, verdict),
    failuresSection(data),
    html`<section id="editors">
      <h2>
        Editors <small class="muted">${counts.join(' × ')}, up to ${counted(longestLimit(data, trials), 'step')}</small>
      </h2>
      ${editorsTable(data, summary)}${clicksPart(data, summary)}
    </section>`,
    !isGated && versionsSection(data),
    curves,
    !isGated && rankingSection(data, ranking),
    others,
    whatRan(data),
  ];
}
