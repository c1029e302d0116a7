// Reviewers beside each other and beside the oracle, in words.
import { counted, formatNumber, percent, textTable } from '../../src/base/text-table.js';
import type { Agreement } from '../../src/oracles/learned/model-file.js';
import type { ReviewerComparison } from '../../src/oracles/learned/results.js';

const MOST_DISPUTED = 20;

const nameOf = (by: string): string => by || '(no name)';

const scoreText = ({ pairs, agreement, kappa }: Agreement): string =>
  `${percent(agreement)} of ${counted(pairs, 'comparison')} (kappa ${formatNumber(kappa, 2)})`;

export const peopleSentence = (people: Agreement): string =>
  `Two reviewers of one mask agree with each other in ${scoreText(people)}.`;

function disputedText({ disputed }: ReviewerComparison): string[] {
  const rows = disputed.slice(0, MOST_DISPUTED).map(({ case: name, version, reviews, oracle }) => {
    const namesFor = (said: string): string =>
      reviews.flatMap(({ by, verdict }) => (verdict === said ? nameOf(by) : [])).join(', ');
    return [name, version, namesFor('correct'), namesFor('incorrect'), oracle];
  });
  if (rows.length === 0) return [];
  const rest = disputed.length > rows.length ? `\n… and ${disputed.length - rows.length} more; --json has all.` : '';
  return [`Disputed masks:\n${textTable(['case', 'version', 'correct', 'incorrect', 'oracle'], rows, 5)}${rest}`];
}

export function agreementText(comparison: ReviewerComparison, hasModel: boolean): string {
  const { reviewers, pairs, people, oracle } = comparison;
  const counts = reviewers.map(({ name, verdicts, correct }) => [
    nameOf(name),
    `${verdicts}`,
    percent(correct / verdicts),
  ]);
  const scores = pairs.map(({ a, b, pairs: masks, agreement, kappa }) => {
    return [nameOf(a), nameOf(b), `${masks}`, percent(agreement), formatNumber(kappa, 2)];
  });
  const abstained = oracle?.abstained ? `, and leaves ${oracle.abstained} more to a person` : '';
  const summary = [
    people
      ? peopleSentence(people)
      : 'No mask has two verdicts. "segsim oracle review --all --by NAME" gives a second.',
    oracle && `The oracle agrees with a reviewer in ${scoreText(oracle)}${abstained}.`,
    hasModel && 'A model is flattered on the verdicts that it learned from. "train" gives its accuracy on others.',
  ];
  return [
    textTable(['reviewer', 'verdicts', 'correct'], counts),
    ...disputedText(comparison),
    ...(scores.length > 0 ? [textTable(['reviewer', 'beside', 'masks', 'agreement', 'kappa'], scores, 2)] : []),
    summary.filter(Boolean).join('\n'),
  ].join('\n\n');
}
