// Loaded into a process with --import. At its exit, prints its peak memory and that of each child. Needs Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const peaksMb = new Map<string, number>();

/** Empty for a thread or process that has just ended. */
function read(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function look(): void {
  const children = readdirSync('/proc/self/task').map((thread) => read(`/proc/self/task/${thread}/children`));
  for (const pid of children.join(' ').match(/\d+/g) ?? []) {
    const [, kilobytes] = /^VmHWM:\s*(\d+)/m.exec(read(`/proc/${pid}/status`)) ?? [];
    if (kilobytes) peaksMb.set(pid, Number(kilobytes) / 1024);
  }
}

if (isMainThread) {
  setInterval(look, 100).unref();
  process.on('exit', () => {
    // getrusage would also count what the parent held when it started this process.
    const ownMb = Number(/^VmHWM:\s*(\d+)/m.exec(read('/proc/self/status'))?.[1]) / 1024;
    for (const mb of [ownMb, ...peaksMb.values()]) console.error(`peak MB: ${mb}`);
  });
}
