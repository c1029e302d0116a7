// Several images of one scan, such as the sequences of an MR study.
import { range } from '../base/collections.js';
import { InputError, quiet, type Warn } from '../base/input-error.js';
import type { Assumptions } from '../formats/conventions.js';
import { describeGrid } from '../formats/geometry.js';
import { openImage, readImage } from '../formats/read.js';
import type { VoxelFile } from '../formats/volume-file.js';
import { wholeBox } from '../volume/box.js';
import type { Grid } from '../volume/grid.js';
import { MAX_DRIFT_VOXELS, placeBox, placementOn } from '../volume/lattice.js';
import type { Channel } from './case.js';
import type { ChannelSource, FileSource } from './source.js';

/** Every channel is in memory at once, and in a file for the editor. */
const MAX_CHANNELS = 64;

/** The fields of a source that has these images. */
export function imageFields(channels: readonly ChannelSource[]): Pick<FileSource, 'image' | 'channel' | 'channels'> {
  const [{ image, channel }] = channels;
  if (channels.length <= MAX_CHANNELS) return { image, channel, channels };
  const problem = `it has ${channels.length} channels, and a case takes at most ${MAX_CHANNELS}`;
  throw new InputError({ file: image, problem, remedy: 'Pick one with "channel", or save those that you need.' });
}

/** A channel for each volume of a 4D file. One that `names` lacks is called by its number. */
export async function channelsInFile(image: string, names: readonly string[]): Promise<ChannelSource[]> {
  const { volumes = 1 } = await openImage(image, quiet, 0);
  return range(volumes).map((channel) => ({ name: names.at(channel) ?? `${channel}`, image, channel }));
}

/** The same voxels may be stored in another order of axes. */
function requireSameGrid(name: string, volume: VoxelFile, first: VoxelFile): void {
  const placement = placementOn(volume.grid, first.grid);
  const { start, size } = placeBox(wholeBox(volume.grid.size), placement);
  const coversIt = start.every((at) => at === 0) && String(size) === String(first.grid.size);
  if (placement.driftVoxels <= MAX_DRIFT_VOXELS && coversIt) return;
  const both = [volume, first].map(({ file, grid }) => `\n  ${file}: ${describeGrid(grid)}`).join('');
  throw new InputError({
    file: volume.file,
    problem: `the channel ${name} is not on the grid of the first channel, ${first.file}`,
    remedy: `Register the channels and resample them onto one grid; --resample applies to masks alone.${both}`,
  });
}

/** Each channel on the case's grid. */
export async function readChannels(
  sources: readonly ChannelSource[],
  grid: Grid,
  warn: Warn,
  assume?: Assumptions,
): Promise<Channel[]> {
  const volumes: VoxelFile[] = [];
  for (const { name, image, channel } of sources) {
    volumes.push(await openImage(image, warn, channel, assume));
    requireSameGrid(name, volumes[volumes.length - 1], volumes[0]);
  }
  const channels: Channel[] = [];
  for (const [i, volume] of volumes.entries()) {
    channels.push({ name: sources[i].name, image: await readImage(volume, grid) });
  }
  return channels;
}
