import { groupBy } from '../base/collections.js';
import type { Warn } from '../base/input-error.js';
import { openImage, openVolume } from '../formats/read.js';
import type { VoxelFile } from '../formats/volume-file.js';
import { masksOfCase } from './load.js';
import { readPairFiles } from './pair-files.js';
import type { Problems } from './problems.js';
import type { CaseSource, FileSource } from './source.js';

/** Reads every voxel and keeps none, which finds a file that is cut short or damaged. */
async function readThrough(volume: VoxelFile): Promise<void> {
  for await (const piece of volume.pieces()) void piece;
}

/** Cases that differ only in their labels, whose files are read once. */
async function checkTogether(sources: readonly FileSource[], problems: Problems, warn: Warn): Promise<void> {
  const [{ image, channel, reference, initial, assume }] = sources;
  if (image) await problems.attempt(async () => readThrough(await openImage(image, warn, channel, assume)));
  if (initial) await problems.attempt(() => openVolume(initial, warn, assume));
  await problems.attempt(() => openVolume(reference, warn, assume));
  const files = await problems.attempt(() =>
    readPairFiles(initial, reference, {
      ...sources[0],
      ...(sources.length > 1 && { label: undefined, segLabel: undefined }),
      warn,
    }),
  );
  for (const source of files ? sources : []) await problems.attempt(() => files && masksOfCase(files, source, warn));
}

/** Reads the cases as a trial will, and goes on past a problem to their other files. */
export async function gatherProblems(sources: readonly CaseSource[], problems: Problems, warn: Warn): Promise<void> {
  const inFiles = sources.filter((source) => 'reference' in source);
  const groups = groupBy(inFiles, (one) =>
    JSON.stringify([one.image, one.channel, one.reference, one.initial, one.threshold, one.resample, one.assume]),
  );
  for (const group of groups.values()) await checkTogether(group, problems, warn);
}
