// Where things lie in a run folder. Files are numbered, so that no name from a suite ever becomes a path.
import { join } from 'node:path';

const numbered = (index: number): string => String(index).padStart(5, '0');

export const manifestFile = (folder: string): string => join(folder, 'run.json');
export const stepsFile = (folder: string): string => join(folder, 'steps.csv');
export const labelsFile = (folder: string): string => join(folder, 'labels.csv');
export const interactionsFile = (folder: string): string => join(folder, 'interactions.jsonl');
export const reportFile = (folder: string): string => join(folder, 'report.html');
export const masksFile = (folder: string, caseIndex: number): string =>
  join(folder, 'cases', `${numbered(caseIndex)}.json.gz`);
export const trialFile = (folder: string, index: number): string =>
  join(folder, 'trials', `${numbered(index)}.json.gz`);
export const logFile = (folder: string, index: number): string => join(folder, 'trials', `${numbered(index)}.log`);
