import { InputError, type Warn } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import { loadCase } from '../cases/load.js';
import type { CaseSource } from '../cases/source.js';
import type { Grid } from '../volume/grid.js';
import { caseRecordOf, type CaseRecord } from './manifest.js';

/** Geometry that differs by the rounding of another file format is the same. */
function sameGrid(a: Grid, b: Grid): boolean {
  const numbersOf = (grid: Grid): number[] => [...grid.size, ...grid.spacingMm, ...grid.originMm, ...grid.direction];
  const others = numbersOf(b);
  return numbersOf(a).every((value, i) => Math.abs(value - others[i]) <= 1e-5 * Math.max(1, Math.abs(value)));
}

/** The inputs in which two records of a case differ. */
export function changedInputs(a: CaseRecord, b: CaseRecord): string[] {
  if (!sameGrid(a.grid, b.grid)) return ['grid'];
  const channelsOf = ({ channels = [] }: CaseRecord): string => channels.map(({ name }) => name).join();
  if (channelsOf(a) !== channelsOf(b)) return ['list of channels'];
  if (a.start !== b.start) return ['start'];
  const channels = (a.channels ?? []).filter(({ hash }, i) => i > 0 && hash !== b.channels?.[i].hash);
  const names = { image: 'image', reference: 'reference', initial: 'initial mask', ignored: 'set of ignored voxels' };
  const roles = (['image', 'reference', 'initial', 'ignored'] as const).filter(
    (role) => a.hashes[role] !== b.hashes[role],
  );
  return [...roles.map((role) => names[role]), ...channels.map(({ name }) => `channel ${name}`)];
}

/** Reads a run's case again, from where it was or from `source`, and refuses files that have changed since. */
export async function reloadCase(record: CaseRecord, warn: Warn, source: CaseSource = record.source): Promise<Case> {
  const theCase = await loadCase(source, { warn });
  const changed = changedInputs(record, caseRecordOf(theCase, source));
  if (changed.length === 0) return theCase;
  const problem = `the ${changed.join(' and the ')} of case "${record.name}" changed after the run began`;
  throw new InputError({ problem, remedy: 'Restore the files, or make a new run.' });
}
