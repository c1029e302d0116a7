// Tells DICOM files from others without loading the parser. Archives name them freely, often without an ending.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onFile } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import { ENDINGS } from '../endings.js';
import { firstBytes } from '../stored-voxels.js';

const MAX_ENTRIES = 20_000;
/** As deep as patient, study and series in an archive's export. */
const MAX_DEPTH = 4;

export const hasPreamble = (bytes: Buffer): boolean => bytes.toString('latin1', 128, 132) === 'DICM';

export function isDicom(file: string): boolean {
  if (ENDINGS.dicom.test(file)) return true;
  const head = firstBytes(file, 132);
  // Without a preamble, a file starts with one of the first tags of group 8.
  return hasPreamble(head) || (head.length === 132 && head.readUInt16LE(0) === 8 && head.readUInt16LE(2) <= 0x18);
}

/** The DICOM files in a folder and, to a depth, in those below it. Hidden files and the DICOMDIR are left out. */
export function dicomFilesIn(folder: string, depth = MAX_DEPTH): string[] {
  let entries = 0;
  const search = (within: string, left: number): string[] => {
    const names = onFile(within, () => readdirSync(within)).filter((name) => !/^(\.|DICOMDIR$)/i.test(name));
    if ((entries += names.length) > MAX_ENTRIES) {
      const problem = `the folder holds more than the limit of ${MAX_ENTRIES} files`;
      throw new InputError({ file: folder, problem, remedy: 'Name a folder that holds one series.' });
    }
    return names.sort().flatMap((name) => {
      const path = join(within, name);
      const stats = onFile(path, () => statSync(path));
      if (stats.isDirectory()) return left > 0 ? search(path, left - 1) : [];
      return stats.isFile() && isDicom(path) ? path : [];
    });
  };
  return search(folder, depth);
}
