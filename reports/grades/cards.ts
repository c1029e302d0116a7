// A card for each case that is worth a look: those that fail, and those that pass in spite of something.
import { counted } from '../../src/base/text-table.js';
import type { CaseGrade, FeatureCheck, SystemGrade } from '../../src/oracles/graphic/grades-schema.js';
import type { SampledCase } from '../../src/oracles/graphic/grades.js';
import { significant } from '../../src/oracles/graphic/verdict.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, table, type Column } from '../page/parts.js';
import { sceneLegend } from '../page/slice-picture.js';
import { loneObjects, outlinePictures, outlineScene } from './outlines.js';

export interface RemarkedCase {
  /** Its place among the cases. */
  readonly row: number;
  readonly grade: CaseGrade;
  readonly sampled: SampledCase;
  /** What is wrong, in a word or two for the table, and as sentences for the card. */
  readonly flag: string;
  readonly remark: string;
}

export const anchorOf = (system: number, row: number): string => `failure-${system}-${row}`;

export const verdictBadge = ({ pass }: { pass: boolean }, text?: string): Html => badge(pass ? 'pass' : 'fail', text);

function remarkOn(grade: CaseGrade, sampled: SampledCase, system: number): Pick<RemarkedCase, 'flag' | 'remark'> {
  if (!grade.pass) return { flag: grade.failed_on[0], remark: grade.message ?? '' };
  const failed = grade.checks.filter(({ name, pass }) => !pass && name in grade.features).map(({ name }) => name);
  const lone = loneObjects(sampled.reference.mask, sampled.outputs[system].mask).length;
  const remarks = [
    failed.length > 0 && `It passes on all features together, but fails on ${failed.join(' and on ')} alone.`,
    lone > 0 && `Extra or missed: ${counted(lone, 'object')}.`,
  ];
  return {
    flag: failed.at(0) ?? (lone > 0 ? `${lone} extra or missed` : ''),
    remark: remarks.filter(Boolean).join(' '),
  };
}

/** The farthest first, and so the failures before the passes. */
export const remarksOn = ({ cases }: SystemGrade, system: number, all: readonly SampledCase[]): RemarkedCase[] =>
  cases
    .map((grade, row) => ({ row, grade, sampled: all[row], ...remarkOn(grade, all[row], system) }))
    .filter(({ flag }) => flag !== '')
    .sort((a, b) => b.grade.distance - a.grade.distance);

const numberColumn = <Row>(title: string, value: (row: Row) => number | undefined): Column<Row> => ({
  title,
  value,
  cell: (row) => [value(row)].map((number) => number !== undefined && significant(number)),
});

function checkTable({ checks, features, reference_features: expected }: CaseGrade): Html {
  const columns: Column<FeatureCheck>[] = [
    { title: 'Judged by', cell: ({ name }) => name },
    numberColumn('Output', ({ name }) => features[name]),
    numberColumn('Reference', ({ name }) => expected[name]),
    numberColumn('Distance', ({ distance }) => distance),
    numberColumn('Threshold', ({ threshold }) => threshold),
    { title: 'Verdict', cell: verdictBadge },
  ];
  return html`<div style="flex: 1 1 440px">${table(columns, checks)}</div>`;
}

/** Once the outlines have taken `pictureBytes`, the milder cases go without. */
export function caseCards(name: string, system: number, cases: readonly RemarkedCase[], pictureBytes: number): Content {
  let bytesLeft = pictureBytes;
  function card({ row, grade, sampled, remark }: RemarkedCase): Html {
    const pictures = bytesLeft > 0 ? html`${outlinePictures(outlineScene(sampled, system))}` : null;
    bytesLeft -= pictures?.markup.length ?? 0;
    return html`<article id="${anchorOf(system, row)}">
      <h3>${grade.case}</h3>
      <p>${remark}</p>
      <div class="row">
        ${pictures ?? html`<p class="note">The page is too large for more outlines.</p>`}${checkTable(grade)}
      </div>
    </article>`;
  }
  return [false, true].map((passed) => {
    const own = cases.filter(({ grade }) => grade.pass === passed);
    const title = passed ? `${counted(own.length, 'passing case')} with a flaw` : counted(own.length, 'failing case');
    return (
      own.length > 0 &&
      html`<section>
        <h2>${name}: ${title}, the farthest first</h2>
        ${sceneLegend(outlineScene(own[0].sampled, system))}${own.map(card)}
      </section>`
    );
  });
}
