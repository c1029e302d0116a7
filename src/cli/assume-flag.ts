import { InvalidArgumentError, Option } from 'commander';
import { suggest } from '../base/input-error.js';
import { answersTo, CONVENTIONS, type Assumptions, type Question } from '../formats/conventions.js';

const ALL = (Object.keys(CONVENTIONS) as Question[]).flatMap((question) =>
  answersTo(question).map((answer) => `${question}=${answer}`),
);

function withAssumption(text: string, earlier: Assumptions = {}): Assumptions {
  const typed = text.toLowerCase().replaceAll(' ', '');
  if (!ALL.includes(typed)) throw new InvalidArgumentError(suggest(typed, ALL));
  const [question, answer] = typed.split('=');
  if (question in earlier) throw new InvalidArgumentError(`It is given twice for ${question}. Keep one.`);
  return { ...earlier, [question]: answer };
}

export const assumeFlag = (): Option =>
  new Option('--assume <question=answer>', 'overrule how an ambiguous file is read, as inspect shows').argParser(
    withAssumption,
  );
