// A child process that leaves nothing behind: no descendant and no temporary file, however segsim itself ends.
import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import spawnAnywhere from 'cross-spawn';
import { onFile } from '../base/files.js';

export interface ProcessGroup {
  readonly leader: ChildProcess;
  /** A folder that only this user can read, since what is passed to the process is patient data. */
  readonly folder: string;
  /** Kills the leader with its descendants. Does nothing the second time. */
  kill(): void;
  /** Kills them, and removes the folder. */
  destroy(): void;
}

const IS_WINDOWS = process.platform === 'win32';

/** No handler runs on `kill -9`, but the system closes our pipes. So a shell waits on one, and then clears up. */
function startWatchdog(pid: number, folder: string): ChildProcess {
  const script = 'read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2"';
  const watchdog = spawn('/bin/sh', ['-c', script, 'segsim-watchdog', String(pid), folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // An image without a shell still runs editors, and clears up after every end but a kill.
  return watchdog.on('error', () => {});
}

function killGroup(pid: number): void {
  try {
    if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has ended by itself.
  }
}

/** A new temporary folder that only this user can read. */
export const privateFolder = (): string => onFile(`${tmpdir()} (TMPDIR)`, () => mkdtempSync(join(tmpdir(), 'segsim-')));

/** `options` may be a function of the private folder, which can fill it before the process starts. */
export function startProcessGroup(
  [program, ...args]: readonly string[],
  options: SpawnOptions | ((folder: string) => SpawnOptions),
): ProcessGroup {
  const folder = privateFolder();
  let leader: ChildProcess;
  try {
    // Unlike Node's own, this spawn also starts .cmd and .bat programs on Windows.
    leader = spawnAnywhere(program, args, {
      ...(typeof options === 'function' ? options(folder) : options),
      detached: !IS_WINDOWS,
    });
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  const watchdog = leader.pid === undefined || IS_WINDOWS ? null : startWatchdog(leader.pid, folder);
  let killed = false;
  function kill(): void {
    if (!killed && leader.pid !== undefined) killGroup(leader.pid);
    killed = true;
  }
  function destroy(): void {
    kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    watchdog?.kill('SIGKILL');
  }
  return { leader, folder, kill, destroy };
}
