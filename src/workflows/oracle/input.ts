// What the oracle's jobs share: their options, and the reading of a ledger or a table.
import { statSync } from 'node:fs';
import type { z } from 'zod';
import { InputError } from '../../base/input-error.js';
import { isAll } from '../../cases/labels.js';
import { given } from '../../cases/source.js';
import { isArff } from '../../formats/arff.js';
import { volumeStem } from '../../formats/read.js';
import type { Examples } from '../../oracles/learned/examples.js';
import { warnOfLedger, warnOfSharedImages } from '../../oracles/learned/ledger-doubts.js';
import { isLedger, readLedger, type Ledger } from '../../oracles/learned/ledger.js';
import type { MaskSettings, Model } from '../../oracles/learned/model.js';
import { readPairTable } from '../../oracles/learned/pair-file.js';
import { pairMeasurer } from '../../oracles/learned/pair-store.js';
import { examplesIn, pairsOf, type PairTable } from '../../oracles/learned/pair-table.js';
import { FAMILIES, type Family } from '../../oracles/learned/settings.js';
import type { ledgerShape, measuringShape } from '../../schemas/oracle.js';

/** How a ledger's masks are read, and how they are measured as well. */
type LedgerOptions = z.output<z.ZodObject<typeof ledgerShape>>;
type MeasuringOptions = z.output<z.ZodObject<typeof measuringShape>>;

export const measureSettingsOf = ({ odet_exponent = 2, odet_scale }: MeasuringOptions): Model['measures'] => ({
  odetExponent: odet_exponent,
  odetScaleMm: odet_scale,
});

export const maskSettingsOf = ({ label, threshold, resample, assume }: LedgerOptions): MaskSettings =>
  given({ label, threshold, resample, assume });

export function openLedger(file: string, { warn = console.warn }: LedgerOptions): Ledger {
  const ledger = readLedger(file);
  warnOfLedger(ledger, warn);
  return ledger;
}

export function ledgerPairs(
  ledger: Ledger,
  families: readonly Family[],
  options: MeasuringOptions,
): Promise<PairTable> {
  const { warn = console.warn } = options;
  if (isAll(options.label) && !families.includes('structure')) {
    warn(`${ledger.file}: these measures see all labels joined. Those of --attributes structure see each label.`);
  }
  const keys = [...new Set(families.flatMap((family) => FAMILIES[family]))];
  return pairsOf(ledger, keys, pairMeasurer(ledger, measureSettingsOf(options), { ...options, warn }));
}

/** The examples in a ledger or a table, and the ledger where it is one. */
export async function readExamples(
  file: string,
  families: readonly Family[],
  options: MeasuringOptions,
): Promise<{ examples: Examples; table: PairTable; ledger: Ledger | null }> {
  const ledger = !isArff(file) && isLedger(file) ? openLedger(file, options) : null;
  const { warn = console.warn } = options;
  if (ledger) warnOfSharedImages(ledger, warn);
  const table = ledger ? await ledgerPairs(ledger, families, options) : readPairTable(file);
  const family = families.length === 1 ? families[0] : 'all';
  return { examples: examplesIn(file, table, family, warn), table, ledger };
}

/** A ledger holds hours of a person's work, which a slip in `--out` must not cost. */
export function requireOtherFile(out: string, input: string): void {
  const [target, source] = [out, input].map((file) => statSync(file, { throwIfNoEntry: false }));
  if (
    target?.isFile() &&
    (target.ino === source?.ino || volumeStem(out) !== undefined || (/\.csv$/i.test(out) && isLedger(out)))
  ) {
    throw new InputError({
      file: out,
      problem: 'this is the input, a ledger or a mask',
      remedy: 'Give --out another file.',
    });
  }
}
