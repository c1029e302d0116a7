// All that segsim needs to know of one kind of editor. kinds.ts lists the kinds.
import type { EditorOptions } from './contract.js';
import type { Driver } from './driver.js';
import type { Timeouts } from './host.js';
import type { Hosts } from './hosts.js';
import type { Log } from './log.js';

/** What a suite says of an editor beside its SPEC. */
export interface LaunchSettings {
  readonly options?: EditorOptions;
  /** The command that starts the editor's server. */
  readonly server?: string;
}

/** `Launch` says how to start one editor. It travels between threads, so it is plain data, and it holds no secret. */
export interface EditorKind<Launch extends { readonly kind: string }> {
  /** Null where the SPEC is of another kind. Throws an InputError for a faulty one. Paths start from `cwd`. */
  resolve(spec: string, cwd: string, settings: LaunchSettings): Launch | null;
  /** Awaited before the first greeting. Throws an InputError where the editor cannot be reached. Warns through `hosts`. */
  reach?(launch: Launch, hosts: Hosts): Promise<void>;
  /** Starts the editor. Import a heavy driver in here, so that only its users wait for it. */
  start(launch: Launch, timeouts: Timeouts, log: Log): Driver | Promise<Driver>;
  /** How many trials run at once without `--jobs`. Infinity means one for each core. */
  readonly defaultJobs: number;
  /** It adapts a trained model, whose every answer may be a whole new segmentation. */
  readonly adaptsModel?: boolean;
  /** The path, command or address by which a message names it. */
  describe(launch: Launch): string;
  /** Its name where it does not start, and so cannot give one. By default the SPEC. */
  fallbackName?(spec: string): string;
  /** The file whose hash identifies the editor's code, where there is one. */
  script?(launch: Launch): string | undefined;
  /** What else tells two editors with that script apart, without the paths of one machine. */
  arguments?(launch: Launch): readonly string[];
  /** Called once it has failed to start. Throws an InputError where the cause is a mistake in the SPEC. */
  explainFailure?(launch: Launch): void;
  /** The launch with which a debugger can stop in a step. Absent where the kind has none. */
  debugged?(launch: Launch, step: number): Launch;
  /** What `replay` needs as `--editor` and `--editor-dir` to start it from the working folder. By default the SPEC. */
  replay?(launch: Launch, spec: string): { readonly spec: string; readonly folder?: string };
}
