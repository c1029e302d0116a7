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

/** What groups of cases are told apart by, such as their organ or site. */
export type Tags = Readonly<Record<string, string>>;

/** A label's number or name as the suite gives it, with the name that a data set has for it. */
export interface NamedLabel {
  readonly label: number | string;
  readonly name?: string;
}

/** One of several images: a file, or a volume of a 4D file. */
export interface ChannelSource {
  readonly name: string;
  readonly image: string;
  readonly channel?: number;
}

interface AnySource {
  readonly name: string;
  readonly tags?: Tags;
  /** What a data set calls the case's one label. */
  readonly labelName?: string;
  /** The labels that are corrected in one trial. With the label `all`, any others that the files hold join them. */
  readonly together?: readonly NamedLabel[];
  /** Which connected part of the reference is corrected, from 1 for the largest. The others are ignored. */
  readonly object?: number;
  /** The trial starts from the editor's own prediction. */
  readonly start?: 'editor';
  /** Makes the initial mask from the reference. */
  readonly flaws?: FlawOptions;
}

/** A case in files. Paths are absolute. */
export interface FileSource extends AnySource, MaskOptions {
  readonly reference: string;
  readonly image?: string;
  /** Which volume of a 4D NIfTI image is meant, from 0. */
  readonly channel?: number;
  /** Where there are several images: all of them. `image` and `channel` are then those of the first. */
  readonly channels?: readonly ChannelSource[];
  readonly initial?: string;
}

export interface GeneratedSource extends AnySource, Pick<MaskOptions, 'label'> {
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

/** `defaults`, with each property that `values` gives a value in place of its own. */
export const withDefaults = <Values extends object>(defaults: Values, values: Partial<Values>): Values => ({
  ...defaults,
  ...given(values),
});

/** The files and folders that a source names. */
export function pathsOf(source: CaseSource): string[] {
  if ('generate' in source) return [];
  const { reference, image, initial, channels = [] } = source;
  return [reference, image, initial, ...channels.map((channel) => channel.image)].filter((path) => path !== undefined);
}
