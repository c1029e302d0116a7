import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Warn } from '../base/input-error.js';
import { sum } from '../base/summary-statistics.js';
import type { Case } from '../cases/case.js';
import { gatherProblems } from '../cases/check.js';
import { loadCase } from '../cases/load.js';
import { onceEach, Problems } from '../cases/problems.js';
import { RecentFiles } from '../cases/recent-files.js';
import type { CaseSource } from '../cases/source.js';
import { caseRecordOf, type CaseRecord } from '../runs/manifest.js';
import { reloadCase } from '../runs/reload.js';

/** Cases stay in memory from their check to their trials up to this size in all; later ones are read again. */
const KEPT_BYTES = 256 * 2 ** 20;

export interface CheckedCases {
  readonly records: readonly CaseRecord[];
  /** Hands a case over for its trials. */
  take(index: number): Promise<Case>;
  /** A case by its name, if it has stayed in memory. */
  readonly kept: (name: string) => Case | undefined;
}

/** The labels of one scan share its image, so an array that was `counted` before adds nothing. */
function newBytesOf({ image, channels = [], reference, initial, labels }: Case, counted: WeakSet<object>): number {
  const images = [image, ...channels.map((channel) => channel.image)].flatMap((each) => (each ? [each.data] : []));
  const masks = [reference, initial, ...(labels?.reference.values() ?? []), ...(labels?.initial.values() ?? [])];
  const arrays = [...new Set([...images, ...masks.map(({ runs }) => runs)])].filter((array) => !counted.has(array));
  for (const array of arrays) counted.add(array);
  return sum(arrays.map(({ byteLength }) => byteLength));
}

/** Reads every case before the first trial, and refuses them with all of their problems at once. */
export async function checkCases(
  sources: readonly CaseSource[],
  warn: Warn,
  signal?: AbortSignal,
): Promise<CheckedCases> {
  const records: CaseRecord[] = [];
  const [problems, warnOnce, kept] = [new Problems(), onceEach(warn), new Map<string, Case>()];
  const counted = new WeakSet<object>();
  const recent = new RecentFiles();
  let bytes = 0;
  for (const [index, source] of sources.entries()) {
    // Generating a case never waits, and Ctrl-C is noticed only between turns.
    await nextTurn();
    signal?.throwIfAborted();
    const theCase = await problems.attempt(() => loadCase(source, { warn: warnOnce, recent }));
    if (!theCase) {
      // Loading ends at a case's first problem, and its other files may have some too.
      await gatherProblems([source], problems, warnOnce);
      continue;
    }
    records.push(caseRecordOf(theCase, source));
    bytes += newBytesOf(theCase, counted);
    const sharesFirstImage = theCase.image !== null && theCase.image === kept.get(sources[0].name)?.image;
    if (index === 0 || bytes <= KEPT_BYTES || sharesFirstImage) kept.set(source.name, theCase);
  }
  problems.throwAny();
  return {
    records,
    take: async (index) =>
      kept.get(records[index].name) ?? reloadCase(records[index], () => undefined, undefined, recent),
    kept: (name) => kept.get(name),
  };
}
