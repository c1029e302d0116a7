// What the review server tells its page.
import type { MaskVerdict } from '../../src/oracles/learned/verdicts.js';
import type { Scene } from '../page/scene.js';

export interface ReviewRow {
  readonly case: string;
  readonly version: string;
  /** What most of its reviewers say. */
  readonly verdict: MaskVerdict | null;
  readonly reviews: readonly { readonly by: string; readonly verdict: MaskVerdict }[];
  /** Of these, the one under this server's name. */
  readonly own: MaskVerdict | null;
  readonly oracleVerdict: MaskVerdict | null;
  /** Whether it waits for this reviewer. */
  readonly due: boolean;
}

export interface ReviewList {
  /** A hash of the ledger's text. */
  readonly revision: string;
  /** The reviewer's name. After a verdict, the name under which that was saved. */
  readonly by: string;
  readonly rows: readonly ReviewRow[];
  /** Names the verdicts that the ledger has lost; null without any. */
  readonly lost: string | null;
}

export interface ReviewScene extends Scene {
  /** A hash of the mask's files. A verdict names it, so that it is never taken for another mask. */
  readonly shown: string;
  /** Whether the mask under review has no voxel. */
  readonly isEmpty: boolean;
}
