// Runs a 2D classifier in a process of its own, with the machinery that runs editors.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { onFile } from '../../base/files.js';
import { isModulePath } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import { packageFile } from '../../base/package.js';
import { isFailure, type Timeouts } from '../../editing/host.js';
import { Program, ProgramFailure, type ProgramLaunch } from '../../editing/program.js';
import { execCommand } from '../../editing/spec.js';
import { Supervisor } from '../../editing/supervisor.js';
import { requireDistinct, spelledOut } from '../../suites/plan-editors.js';
import type { Image, VoxelArray } from '../../volume/image.js';

export interface Picture {
  readonly size: readonly [width: number, height: number];
  /** Grey values, row by row from the top. */
  readonly pixels: VoxelArray;
}

/** The default export of a classifier's module. */
export interface Classifier {
  classify(picture: Picture): string | number | Promise<string | number>;
}

type Reading = { readonly label: string } | { readonly failure: string };

export interface ClassifierHost {
  /** After a failure the next call starts a new process. */
  classify(image: Image): Promise<Reading>;
  stop(): Promise<void>;
}

const PROTOCOL = { role: 'the classifier', answers: { hello: ['hello'], classify: ['label'] } };

/** `spec` is a module's path or `exec:COMMAND ARGS…`, starting from the working folder. */
function resolveClassifier(spec: string): ProgramLaunch {
  const command = execCommand(spec, process.cwd());
  if (command) return { ...PROTOCOL, command, channel: 'lines' };
  if (!isModulePath(spec)) {
    const remedy = 'Give a .js or .ts module, or "exec:COMMAND ARGS…".';
    throw new InputError({ problem: `there is no classifier "${spec}"`, remedy });
  }
  onFile(spec, () => statSync(spec));
  const child = packageFile('dist/src/probes/metamorphic/classifier-child.js');
  return { ...PROTOCOL, command: [process.execPath, child, resolve(spec)], channel: 'ipc' };
}

export interface PlannedClassifier {
  readonly name: string;
  readonly spec: string;
  readonly launch: ProgramLaunch;
}

/** Each entry is `[NAME=]SPEC`. */
export function planClassifiers(entries: readonly string[]): PlannedClassifier[] {
  const classifiers = entries
    .map(spelledOut)
    .map(({ spec, name = spec }) => ({ name, spec, launch: resolveClassifier(spec) }));
  const names = classifiers.map(({ name }) => name);
  requireDistinct('classifiers', names, 'Name each, as in --classifier old=SPEC --classifier new=SPEC.');
  return classifiers;
}

/** A host that starts no process once `ended` is aborted. */
export function createClassifierHost(launch: ProgramLaunch, timeouts: Timeouts, ended: AbortSignal): ClassifierHost {
  const supervisor = new Supervisor((log) => {
    ended.throwIfAborted();
    const program = new Program(launch, log);
    return {
      program,
      greeted: program.ask({ type: 'hello', protocol: 1 }, timeouts.openMs),
      stop: () => program.stop(),
    };
  });

  async function read({ size, data }: Image): Promise<{ label: string }> {
    const { program, greeted } = supervisor.started();
    await greeted;
    const pixels = launch.channel === 'ipc' ? data : Array.from(data);
    const { label } = await program.ask({ type: 'classify', size: size.slice(0, 2), pixels }, timeouts.editMs);
    if (typeof label === 'string' || typeof label === 'number') return { label: String(label) };
    throw new ProgramFailure('the classifier gave no label: it has to be a text or a number');
  }

  return {
    stop: () => supervisor.stop(),
    async classify(image) {
      const reading = await supervisor.attempt(() => read(image));
      const log = supervisor.log.take();
      return isFailure(reading) ? { failure: `${reading.message}\n${log}`.trim() } : reading;
    },
  };
}
