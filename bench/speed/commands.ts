// What a second core gains, and how soon Ctrl-C ends a run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../../src/base/package.js';
import { largest } from '../../src/base/summary-statistics.js';
import { filesIn, inScratch, runCommand } from '../timing.js';
import { redrawing, writeRedrawing } from './redrawn.js';
import { msText, timeRow, type Row } from './row.js';

/** `folder` has a folder for each case. */
export const coreRows = (folder: string): Row[] =>
  inScratch((scratch) => {
    const cases = readdirSync(folder).flatMap((name) => {
      const [files, image] = [filesIn(join(folder, name)), resolve(folder, name, 'image.nii.gz')];
      return existsSync(files.reference) ? [{ name, ...files, ...(existsSync(image) && { image }) }] : [];
    });
    const suite = join(scratch, 'suite.yaml');
    writeFileSync(suite, JSON.stringify({ cases, editors: ['variational'], users: ['volume', 'distance'] }));
    const [oneMs, twoMs] = [1, 2].map((jobs) => 1000 * runCommand(suite, [], jobs).seconds);
    // With one job, Node still compiles and collects garbage on the second core, unless it is kept off it.
    const pinnedMs = 1000 * runCommand(suite, [], 1, ['taskset', '--cpu-list', '0']).seconds;
    const work = `${2 * cases.length} trials on two cores`;
    return [
      timeRow(`${work}, beside --jobs 1`, twoMs, oneMs, '1.6×'),
      timeRow(`${work}, beside one core`, twoMs, pinnedMs),
    ];
  });

/** The longest wait from Ctrl-C to the end of a run on noise, of several moments in it. */
export async function interruptionRow(): Promise<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'segsim-bench-'));
  try {
    const { files, flags } = writeRedrawing(folder, redrawing('noisy', [512, 512, 100], 2));
    const command = [
      packageFile('dist/src/cli/main.js'),
      'run',
      '--reference',
      files.reference,
      '--initial',
      files.initial,
    ];
    const waitsMs = [];
    for (const afterMs of [1000, 3000, 6000]) {
      const child = spawn(process.execPath, [...command, ...flags, '--out', join(folder, `run-${afterMs}`)], {
        stdio: 'ignore',
      });
      const ended = once(child, 'exit');
      await sleep(afterMs);
      const start = performance.now();
      if (!child.kill('SIGINT')) throw new Error('The run ended before it could be interrupted.');
      await ended;
      waitsMs.push(performance.now() - start);
    }
    return ['Ctrl-C during a run on noise, longest wait', msText(largest(waitsMs)), '', '', '2 s'];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
