// A driver speaks to one kind of editor and throws a ProgramFailure when it fails. `supervise` makes a host of any.
import type { LabelMasks } from '../volume/label-masks.js';
import { GESTURES, type EditorOptions } from './contract.js';
import type { EditorInfo, SessionEdit, SessionRequest } from './host.js';
import { ProgramFailure } from './program.js';

/** The editor's whole new segmentation, as a mask for each value that it wrote. Empty masks may be left out. */
export type Answer = LabelMasks | 'refused';

export interface DriverEdit extends SessionEdit {
  /** The masks are neither this session's last answer nor, before the first, those that it was opened with. */
  readonly maskReplaced: boolean;
}

export interface DriverSession {
  /** Called only for an editor that says `start`. */
  start?(): Promise<Answer>;
  edit(request: DriverEdit): Promise<Answer>;
  /** Also called after a failure, unless that was a time-out. */
  close(): Promise<void>;
}

export interface Driver {
  hello(): Promise<EditorInfo>;
  /** The request's options include the editor's defaults. */
  open(request: SessionRequest): Promise<DriverSession>;
  /** Frees all that the driver holds, open sessions included. Called after every failure, and at the end. */
  stop(): Promise<void>;
}

/** The protocol's requests, each with the types that answer it. */
export const ANSWERS = {
  hello: ['hello'],
  open: ['ready'],
  start: ['done', 'refused'],
  edit: ['done', 'refused'],
  close: ['closed'],
};

/** A module and the protocol spell two fields differently. Either spelling is taken from both. */
type Claims = { readonly [Field in keyof EditorInfo | 'needs_image' | 'takes_mask']?: unknown };

const isOptions = (options: unknown): options is EditorOptions =>
  typeof options === 'object' &&
  !Array.isArray(options) &&
  Object.values(options ?? {}).every((value) => ['string', 'number', 'boolean'].includes(typeof value));

const isRanges = (ranges: unknown): ranges is EditorInfo['ranges'] =>
  typeof ranges === 'object' &&
  Object.values(ranges ?? {}).every(
    (range) => Array.isArray(range) && range.length === 2 && range.every((end) => typeof end === 'number'),
  );

/** What an editor says of itself, checked. Gestures that only a later segsim knows are passed over. */
export function infoOf(claims: Claims): EditorInfo {
  const { name, version, accepts, options } = claims;
  const ranges = claims.ranges ?? {};
  if (typeof name !== 'string' || name === '') throw new ProgramFailure('the editor gives no "name"');
  const known = Array.isArray(accepts) ? GESTURES.filter((gesture) => accepts.includes(gesture)) : [];
  if (known.length === 0) {
    throw new ProgramFailure(`the editor's "accepts" must be a list with some of: ${GESTURES.join(', ')}`);
  }
  if (options !== undefined && !isOptions(options)) {
    throw new ProgramFailure(`the editor's "options" must map names to numbers, texts or booleans`);
  }
  if (!isRanges(ranges)) throw new ProgramFailure(`the editor's "ranges" must map options to [least, most]`);
  return {
    name,
    version: version === undefined || version === null ? null : String(version),
    accepts: known,
    needsImage: (claims.needsImage ?? claims.needs_image) === true,
    labels: claims.labels === true,
    start: claims.start === true,
    takesMask: (claims.takesMask ?? claims.takes_mask) !== false,
    slicewise: claims.slicewise === true,
    sessions: claims.sessions === true,
    options: options ?? null,
    ranges,
  };
}
