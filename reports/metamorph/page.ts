// The page of a metamorphic test: the paper's Tables III to V, what each family found alone, and the violations.
import { basename } from 'node:path';
import { counted } from '../../src/base/text-table.js';
import { countsOf, percentOf } from '../../src/probes/metamorphic/findings.js';
import type { Counts, Outcome, ProgramCounts, Remark, SavedViolation } from '../../src/probes/metamorphic/stored.js';
import { FAMILIES, type Family } from '../../src/probes/metamorphic/relation.js';
import { Html, html, type Content } from '../page/html.js';
import { badge, table, type Column } from '../page/parts.js';
import { renderPage } from '../page/shell.js';
import { headline, mostVaried, remarkText } from './text.js';

const MOST_CARDS = 40;
const MOST_ROWS = 2000;
const MOST_ITEMS = 50;

const FAMILY_TITLES: Record<Family, string> = { exact: 'Exact', image: 'Image-based', object: 'Object-based' };

type Row = Counts & { readonly program: string };

const PROGRAM: Column<{ program: string }> = { title: 'program', cell: (row) => row.program };

const COUNTS: Column<Counts>[] = [
  { title: 'cases', value: (row) => row.cases },
  { title: 'violations', value: (row) => row.violations },
  { title: 'rate, %', value: percentOf, digits: 1 },
  { title: 'making, s', help: 'The time taken to make the cases', value: (row) => row.makeMs / 1000, digits: 1 },
  { title: 'checking, s', help: 'The time taken to answer them', value: (row) => row.checkMs / 1000, digits: 1 },
];

const section = (id: string, title: string, body: Content): Html =>
  html`<section id="${id}">
    <h2>${title}</h2>
    ${body}
  </section>`;

function list(items: readonly Content[]): Html {
  const rest = items.length > MOST_ITEMS && html`<li class="muted">… and ${items.length - MOST_ITEMS} more</li>`;
  return html`<ul>
    ${items.slice(0, MOST_ITEMS).map((item) => html`<li>${item}</li>`)} ${rest}
  </ul>`;
}

/** With several programs, a last row holds their mean. */
function withMean(rows: readonly Row[]): readonly Row[] {
  if (rows.length < 2) return rows;
  const shares = Object.entries(countsOf(rows)).map(([key, total]) => [key, total / rows.length]);
  return [...rows, { ...Object.fromEntries(shares), program: '(mean)' }];
}

const rowsOf = (programs: readonly ProgramCounts[], family: Family): readonly Row[] =>
  withMean(
    programs.flatMap(({ name, families }) =>
      families.filter((each) => each.family === family).map((counts) => ({ ...countsOf([counts]), program: name })),
    ),
  );

function familyTables(programs: readonly ProgramCounts[]): Content {
  const imageRows = rowsOf(programs, 'image');
  const gain: Column<Row> = {
    title: 'gain, %',
    help: 'How many more violations than the image-based relations alone',
    digits: 1,
    value({ program, violations }) {
      const imageBased = imageRows.find((row) => row.program === program)?.violations;
      return imageBased ? 100 * (violations / imageBased - 1) : null;
    },
  };
  const composite = withMean(programs.map(({ name, composite }) => ({ ...composite, program: name })));
  const families = FAMILIES.map((family) => {
    const rows = rowsOf(programs, family);
    return rows.length > 0 && [html`<h3>${FAMILY_TITLES[family]}</h3>`, table<Row>([PROGRAM, ...COUNTS], rows)];
  });
  return [families, html`<h3>Composite</h3>`, table<Row>([PROGRAM, ...COUNTS, gain], composite)];
}

function relationTable(programs: readonly ProgramCounts[]): Html {
  const rows = programs.flatMap(({ name, relations }) => relations.map((each) => ({ ...each, program: name })));
  const names: Column<(typeof rows)[number]>[] = [
    { title: 'family', cell: (row) => row.family },
    { title: 'relation', cell: (row) => row.name },
  ];
  return table([PROGRAM, ...names, ...COUNTS], rows);
}

function foundAlone(programs: readonly ProgramCounts[]): Content {
  const parts = programs.flatMap(({ name, families }) =>
    families
      .filter(({ alone }) => alone.length > 0)
      .map(
        ({ family, alone }) =>
          html`<div>
            <h3>${name}: only the ${family} family (${alone.length})</h3>
            ${list(alone)}
          </div>`,
      ),
  );
  return parts.length > 0
    ? html`<div class="row">${parts}</div>`
    : html`<p>Each finding was made by several families.</p>`;
}

function violationTable(violations: readonly SavedViolation[]): Content {
  const link = ({ folder, change }: SavedViolation): Html =>
    html`<a href="violations/${basename(folder)}/violation.html">${change}</a>`;
  const columns: Column<SavedViolation>[] = [
    PROGRAM,
    { title: 'source', cell: (row) => row.source },
    { title: 'family', cell: (row) => row.family },
    { title: 'mildest change', cell: link },
    { title: 'what happened', cell: (row) => row.summary.split('\n')[0] },
  ];
  const rest =
    violations.length > MOST_ROWS && html`<p class="muted">The first ${MOST_ROWS}; results.json has all.</p>`;
  return [table(columns, violations.slice(0, MOST_ROWS)), rest];
}

const remarks = (id: string, title: string, items: readonly Remark[]): Content =>
  items.length > 0 && section(id, title, list(items.map((remark) => html`<pre>${remarkText(remark)}</pre>`)));

/** `cards` holds the markup of some violations' cards, by their folders. */
export function metamorphPage(outcome: Outcome, cards: ReadonlyMap<string, string>): string {
  const { verdict, programs, violations, failures, notes } = outcome;
  const shown = mostVaried(violations.filter(({ folder }) => cards.has(folder))).slice(0, MOST_CARDS);
  const body = [
    html`<section id="verdict">${badge(verdict)} ${headline(outcome)}</section>`,
    remarks('failures', 'Failures on unchanged input', failures),
    programs.length > 0 && [
      section('families', 'By family', familyTables(programs)),
      section('relations', 'By relation', relationTable(programs)),
    ],
    programs.some(({ composite }) => composite.violations > 0) &&
      section('alone', 'What one family found and the others did not', foundAlone(programs)),
    remarks('notes', 'Sources that test little or nothing', notes),
    violations.length > 0 && [
      section('violations', counted(violations.length, 'saved violation'), violationTable(violations)),
      html`<h2>${shown.length < violations.length ? `${shown.length} of them` : 'Each'} beside the source</h2>`,
      shown.map(({ folder }) => new Html(cards.get(folder) ?? '')),
    ],
  ];
  return renderPage({ title: 'Metamorphic test', body });
}
