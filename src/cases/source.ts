import type { Assumptions } from '../formats/conventions.js';
import type { FlawOptions } from './flaws.js';
import type { PhantomOptions } from './phantom.js';

/** How mask files are read and matched. */
export interface MaskOptions {
  /** A label's number, a segment's name, or numbers joined by `+`. Without one, all that is not 0 is foreground. */
  readonly label?: number | string;
  /** The label in the segmentation or initial mask, where it is not the reference's. */
  readonly segLabel?: number | string;
  /** In a file of probabilities, foreground is at least this. */
  readonly threshold?: number;
  /** Whether a mask on another lattice is resampled, by nearest neighbour, and not refused. */
  readonly resample?: boolean;
  /** Overrules what readers choose where a file is ambiguous. */
  readonly assume?: Assumptions;
}

interface AnySource {
  readonly name: string;
  /** Makes the initial mask from the reference. */
  readonly flaws?: FlawOptions;
}

/** A case in files. Paths are absolute. */
export interface FileSource extends AnySource, MaskOptions {
  readonly reference: string;
  readonly image?: string;
  /** Which volume of a 4D NIfTI image is meant, from 0. */
  readonly channel?: number;
  readonly initial?: string;
}

export interface GeneratedSource extends AnySource {
  readonly generate: PhantomOptions;
}

/** What a case is made from, as plain data. */
export type CaseSource = FileSource | GeneratedSource;

/** The properties that have a value, so that spreading them overrides no others. */
export const given = <Values extends object>(values: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Values;

/** A label as typed: a whole number, also as a spreadsheet's `2.0` or `2,0`, or else a name. */
export const labelOfText = (text: string): number | string =>
  /^\s*-?\d+([.,]0+)?\s*$/.test(text) ? parseInt(text, 10) : text;
