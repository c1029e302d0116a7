// The parts of the overview that its switches change.
import type { Content } from '../page/html.js';
import { casesTable } from './cases-table.js';
import { chosenTrials, leadingCurve, type Choice } from './choice.js';
import { curvesSection } from './curves-view.js';
import type { ReportData } from './data.js';
import { differencesSection } from './differences.js';
import { labelsSection, tagsSection } from './groups.js';

export interface SwitchedSection {
  readonly id: string;
  /** The switches that it follows. */
  readonly follows: readonly (keyof Choice)[];
  markup(choice: Choice): Content;
}

export function switchedSections(data: ReportData): SwitchedSection[] {
  const { trials } = data;
  return [
    {
      id: 'curves',
      follows: ['measure', 'over', 'label', 'tag'],
      markup: (choice) => curvesSection(data, trials, choice),
    },
    {
      id: 'differences',
      follows: ['measure', 'label', 'tag', 'first', 'second', 'by'],
      markup: (choice) => differencesSection(data, chosenTrials(trials, choice), choice),
    },
    { id: 'labels', follows: ['measure', 'over', 'tag'], markup: (choice) => labelsSection(data, trials, choice) },
    { id: 'tags', follows: ['measure', 'label'], markup: (choice) => tagsSection(data, choice) },
    {
      id: 'cases',
      follows: ['measure', 'label', 'tag'],
      markup: (choice) => casesTable(data, chosenTrials(trials, choice), leadingCurve(choice)),
    },
  ];
}
