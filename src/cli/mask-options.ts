import { InvalidArgumentError, Option, type Command } from 'commander';
import { labelOfText } from '../cases/source.js';
import { assumeFlag } from './assume-flag.js';
import { anyNumber, once } from './values.js';

function labelOf(text: string): number | string {
  if (text.trim() === '') throw new InvalidArgumentError("Give a label's number or a segment's name.");
  return labelOfText(text);
}

const label = once(labelOf, '1+2 joins labels, and "all" takes each in turn.');

const labels = (text: string, earlier: (number | string)[] = []): (number | string)[] => [...earlier, labelOf(text)];

/** Adds the flags of every command that reads masks. Their values have the names of `MaskOptions`. */
export function addMaskOptions(command: Command, { severalLabels = false } = {}): Command {
  const flag = new Option('--label <label>', "a label's number, a segment's name, or all (default: whatever is not 0)");
  return command
    .addOption(severalLabels ? flag.argParser(labels) : flag.argParser(label))
    .option('--seg-label <label>', "the label in the segmentation or initial mask, if not the reference's", label)
    .option('--threshold <value>', 'in a file of probabilities, foreground is at least this', anyNumber)
    .option('--resample', 'resample a mask on another lattice, by nearest neighbour')
    .addOption(assumeFlag());
}
