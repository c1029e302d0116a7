// Measures of a ledger's pairs. They are kept in a file beside it, so that no pair is measured twice.
import { lazy, memoized } from '../../base/collections.js';
import { quiet } from '../../base/input-error.js';
import { VERSION } from '../../base/package.js';
import { READERS_REVISION } from '../../formats/corrections.js';
import { openImage } from '../../formats/read.js';
import type { MeasureSettings } from '../../measures/measure.js';
import { measurePair, type MeasuredPair } from './classify.js';
import { appendJsonLines, readJsonLines } from './json-lines.js';
import { digest, maskDigests, onRow, readEntryMasks, type ReadOptions } from './ledger-masks.js';
import type { Entry, Ledger } from './ledger.js';
import { isStructureKey, type AttributeKey } from './settings.js';

export interface PairOptions extends ReadOptions {
  /** Told of each pair that has to be measured, before it is. */
  readonly onMeasure?: (earlier: Entry, later: Entry) => void;
}

export type PairMeasurer = (earlier: Entry, later: Entry, keys: readonly AttributeKey[]) => Promise<MeasuredPair>;

/** A line holds a pair's key, its measures and their hash. A pair whose line is damaged is measured again. */
function readStore(file: string): Map<string, MeasuredPair> {
  const lines = readJsonLines(file).filter((line) => Array.isArray(line) && line.length === 3);
  return new Map(
    (lines as [string, MeasuredPair, string][]).flatMap(([key, pair, check]) =>
      check === digest(JSON.stringify(pair)) ? [[key, pair]] : [],
    ),
  );
}

/** A pair is known by its files' bytes and by all else that its measures depend on, so a changed mask is noticed. */
export function pairMeasurer(ledger: Ledger, settings: MeasureSettings, options: PairOptions): PairMeasurer {
  const { label, threshold, resample, assume, warn, onMeasure } = options;
  const file = `${ledger.file}.measures`;
  const stored = readStore(file);
  const fingerprint = memoized((entry: Entry) =>
    onRow(ledger, entry, async () => {
      const image = entry.image === undefined ? undefined : await openImage(entry.image, quiet);
      return [await maskDigests(entry), image?.grid];
    }),
  );
  const warnOnce = lazy(() => warn(`${file} cannot be written, so these pairs will be measured again next time.`));
  const warnOfJoined = lazy(() =>
    warn(`${ledger.file}: its masks have several labels, which are joined. With --label all, each is measured.`),
  );

  return async (earlier, later, keys) => {
    const causes = [
      VERSION,
      READERS_REVISION,
      settings.odetExponent,
      settings.odetScaleMm,
      label,
      threshold,
      resample,
      ...(assume ? [assume] : []),
    ];
    const key = digest(JSON.stringify([...causes, await fingerprint(earlier), await fingerprint(later)]));
    const known = stored.get(key);
    const missing = keys.filter((measure) => known?.measures[measure] === undefined);
    if (known && missing.length === 0) return known;

    onMeasure?.(earlier, later);
    const { grid, masks, present } = await readEntryMasks(ledger, [earlier, later], options);
    if (label === undefined && present.size > 1 && missing.some(isStructureKey)) warnOfJoined();
    const measured = measurePair(masks[1], masks[0], grid, missing, settings);
    const pair = { ...measured, measures: { ...known?.measures, ...measured.measures } };
    stored.set(key, pair);
    try {
      appendJsonLines(file, [[key, pair, digest(JSON.stringify(pair))]]);
    } catch {
      warnOnce();
    }
    return pair;
  };
}
