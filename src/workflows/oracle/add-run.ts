// Puts the masks of a simulation into a ledger, for a person or the oracle to judge.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { writeWhole } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import { initialLabels, referenceLabels } from '../../cases/case.js';
import { csvText } from '../../formats/table.js';
import { writeLabelFile } from '../../replay/label-file.js';
import { changeLedger, pathInLedger } from '../../oracles/learned/ledger-edit.js';
import { withLedgerLock } from '../../oracles/learned/ledger-lock.js';
import { maskKey } from '../../oracles/learned/ledger-rows.js';
import { entryOf, LEDGER_COLUMNS, readLedger, REFERENCE } from '../../oracles/learned/ledger.js';
import type { Ledger } from '../../oracles/learned/ledger.js';
import { sha256, type CaseRecord } from '../../runs/manifest.js';
import { openRun, type Run } from '../../runs/open.js';
import { labelMasksOf } from '../../runs/trial-record.js';
import type { Read } from '../../schemas/options.js';
import { addRunOptions, type AddRunOptions } from '../../schemas/oracle.js';
import type { Grid } from '../../volume/grid.js';
import type { LabelMasks } from '../../volume/label-masks.js';
import { grownToCover } from '../../volume/lattice.js';

interface RunMask {
  readonly record: CaseRecord;
  readonly version: string;
  readonly masks: LabelMasks;
}

type Row = Readonly<Record<'case' | 'version' | 'mask' | 'image', string>>;

function* masksIn(
  run: Run,
  { as = basename(resolve(run.folder)), steps, with_reference: withReference }: Read<typeof addRunOptions>,
): Generator<RunMask> {
  const { editors, users, seeds } = run.manifest;
  if (withReference && as.trim().toLowerCase() === REFERENCE) {
    throw new InputError({ problem: `"${REFERENCE}" is the references' version`, remedy: 'Name the run with --as.' });
  }
  for (const trial of run.trials()) {
    const [record, stored] = [run.caseNamed(trial.case), run.masksOf(trial.case)];
    if (!stored) {
      throw new InputError({
        file: run.folder,
        problem: 'the folder holds no masks',
        remedy: 'Give a run, not a baseline.',
      });
    }
    if (withReference) yield { record, version: REFERENCE, masks: referenceLabels(stored) };
    const masks = labelMasksOf(trial, initialLabels(stored));
    const name = [
      as.trim(),
      editors.length > 1 && trial.editor,
      users.length > 1 && trial.user,
      seeds.length > 1 && `seed ${trial.seed}`,
    ];
    for (const step of steps ?? [Infinity]) {
      const version = [...name, steps && `step ${step}`].filter(Boolean).join(' ');
      yield { record, version, masks: masks[Math.min(step, masks.length - 1)] ?? initialLabels(stored) };
    }
  }
}

/** Refuses a name that would make the ledger unreadable. */
function requireVersionName(file: string, version: string, taken: readonly string[]): void {
  const twin = taken.find((other) => other !== version && other.toLowerCase() === version.toLowerCase());
  if (version !== '' && twin === undefined) return;
  const problem = twin === undefined ? 'the version has no name' : `the version "${version}" is spelt "${twin}" there`;
  throw new InputError({ file, problem, remedy: 'Name the new version with --as.' });
}

/** A ledger cannot name one channel of an image. */
const imageOf = ({ source }: CaseRecord): string | undefined =>
  'generate' in source || source.channel !== undefined ? undefined : source.image;

/** Whether the ledger has the mask already. Another one under the same version is refused. */
function hasRow(ledger: Ledger, { case: name, version, mask }: Row): boolean {
  requireVersionName(ledger.file, version, ledger.versions);
  const earlier = entryOf(ledger, name.trim(), version);
  if (!earlier || earlier.mask === resolve(dirname(ledger.file), mask)) return earlier !== undefined;
  const problem = `case "${name}" has another mask under version "${version}"`;
  throw new InputError({ file: `${ledger.file}:${earlier.line}`, problem, remedy: 'Name the new version with --as.' });
}

/** A mask's file is named after its content, so that equal masks share one. */
function fileNameOf(masks: LabelMasks, grid: Grid, isLabelMap: boolean): string {
  const hashes = Array.from(masks, ([label, { runs }]) => (isLabelMap ? `${label}:` : '') + sha256(runs));
  return `${sha256(JSON.stringify(grid) + hashes.join()).slice(0, 16)}.nii.gz`;
}

/** Writes the masks to `masks/` beside the ledger, which is made if need be. Returns the versions with new rows. */
export function addRunToLedger(folder: string, file: string, asked: AddRunOptions = {}): Map<string, number> {
  const options = addRunOptions.read(asked);
  const run = openRun(folder);
  if (!existsSync(file)) {
    withLedgerLock(file, () => existsSync(file) || writeWhole(file, csvText([[...LEDGER_COLUMNS, 'image', 'by']])));
  }
  const ledger = readLedger(file);

  const rows = new Map<string, Row>();
  for (const { record, version, masks } of masksIn(run, options)) {
    const grid = grownToCover(record.fileGrid, record.grid);
    const mask = `masks/${fileNameOf(masks, grid, record.labels !== undefined)}`;
    const image = imageOf(record);
    const row = {
      case: record.name,
      version,
      mask,
      image: image !== undefined && existsSync(image) ? pathInLedger(file, image) : '',
      ...(options.with_reference && version === REFERENCE && { verdict: 'correct', by: REFERENCE }),
    };
    if (hasRow(ledger, row)) continue;
    const path = join(dirname(file), mask);
    if (!existsSync(path)) writeLabelFile(path, masks, record.grid, grid);
    rows.set(maskKey(record.name, version), row);
  }
  let added: Row[] = [];
  changeLedger(file, (now) => {
    added = [...rows.values()].filter((row) => !hasRow(now, row));
    return added.map((cells) => ({ cells }));
  });
  const byVersion = groupBy(added, ({ version }) => version);
  return new Map(Array.from(byVersion, ([version, own]) => [version, own.length]));
}
