// What every part of the speed benchmark shares: the peer, and a line of the table.
import { execFileSync } from 'node:child_process';
import { packageFile } from '../../src/base/package.js';

export type Row = readonly [work: string, segsim: string, beside: string, result: string, target: string];

export interface PeerCost {
  /** One for each mask. */
  readonly stepsMs: number[];
  readonly peakMb: number;
}

export function runPeer(reference: string, masks: readonly string[]): PeerCost {
  const python = process.env.SEGSIM_PEER_PYTHON ?? 'python3';
  const printed = execFileSync(python, [packageFile('bench/speed/peer.py'), reference, ...masks], { encoding: 'utf8' });
  return JSON.parse(printed);
}

export const msText = (ms: number): string =>
  ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;

export const factorText = (factor: number): string => `${factor.toFixed(factor < 2 ? 2 : 1)}×`;

/** How many times as fast segsim is. */
export const timeRow = (work: string, oursMs: number, besideMs: number, target = ''): Row => [
  work,
  msText(oursMs),
  msText(besideMs),
  factorText(besideMs / oursMs),
  target,
];
