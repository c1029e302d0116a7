import type { Command } from 'commander';
import { textTable } from '../../base/text-table.js';
import type { Inspection } from '../../schemas/inspect.js';
import { addMaskOptions } from '../mask-options.js';
import { printJson, warn } from '../output.js';
import { optionsOfFlags } from '../values.js';

const MAX_ROWS = 200;
/** A model's file may name all the labels that it knows. Up to this many empty ones are listed. */
const MAX_EMPTY_ROWS = 10;

const rounded = (values: readonly number[]): number[] => values.map((value) => +value.toFixed(4));

/** The side of the patient that each axis points to most. */
function sidesOf(direction: readonly number[]): string {
  const sides = [0, 1, 2].map((axis) => {
    const column = [0, 1, 2].map((row) => direction[3 * row + axis]);
    const row = column.findIndex((value) => column.every((other) => Math.abs(other) <= Math.abs(value)));
    return (column[row] > 0 ? 'LPS' : 'RAI')[row];
  });
  return sides.join('');
}

function print({ size, spacing, origin, direction, segments: all, values, conventions = [] }: Inspection): void {
  const filled = all.filter(({ voxels }) => voxels > 0);
  const segments = all.length - filled.length > MAX_EMPTY_ROWS ? filled : all;
  console.log(`size       ${size.join(' × ')}`);
  console.log(`spacing    ${rounded(spacing).join(' × ')} mm`);
  console.log(`origin     ${rounded(origin).join(', ')} mm (LPS)`);
  console.log(`direction  ${rounded(direction).join(' ')} (towards ${sidesOf(direction)})`);
  if (values)
    console.log(`values     ${rounded([values.min, values.max]).join(' to ')}, mean ${rounded([values.mean]).join()}`);
  for (const { question, answer, meaning, reason, flags } of conventions) {
    console.log(`assumed    ${question}=${answer}: ${meaning}`);
    console.log(`           Reason: ${reason}. To overrule it: ${flags.join(' or ')}`);
  }
  if (segments.length === 0 || segments.length > MAX_ROWS) {
    const isBlank = !values || (values.min === 0 && values.max === 0);
    const kind =
      segments.length > 0 ? `${segments.length} different values, as in an image` : 'none: an image, or probabilities';
    return console.log(`labels     ${isBlank && segments.length === 0 ? 'none: the mask is empty' : kind}`);
  }
  const voxelMl = (spacing[0] * spacing[1] * spacing[2]) / 1000;
  const rows = segments.map(({ label, name = '', voxels }) => [
    `${label}`,
    name,
    `${voxels}`,
    (voxels * voxelMl).toFixed(3),
  ]);
  console.log(`\n${textTable(['label', 'name', 'voxels', 'ml'], rows, 2)}`);
  if (segments !== all) console.log(`\n${all.length - filled.length} more labels are named, and have no voxels.`);
}

export function define(command: Command): void {
  command
    .argument('<file>', 'a volume, or the folder of a DICOM series')
    .option('--image <file>', 'the scan that an RTSTRUCT or SEG was drawn on, or onto which --resample brings a mask')
    .option('--json', 'print JSON');
  addMaskOptions(command).action(async (file: string, { json, ...flags }: { json?: boolean }) => {
    const { inspect } = await import('../../workflows/inspect.js');
    (json ? printJson : print)(await inspect(file, { ...optionsOfFlags(flags), warn }));
  });
}
