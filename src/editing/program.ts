// Software under test, in a process of its own, that answers one request at a time. It knows nothing of editors.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AnswerHistory } from './answer-history.js';
import { readLines, splitLine } from './lines.js';
import type { Log } from './log.js';
import { endOf } from './process-end.js';
import { startProcessGroup, type ProcessGroup } from './process-group.js';

export interface Message {
  readonly type: string;
  readonly [field: string]: unknown;
}

export interface ProgramLaunch {
  /** How messages speak of it, such as "the editor". */
  readonly role: string;
  readonly command: readonly string[];
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** For each type of request, the types that answer it. `error` answers any. */
  readonly answers: Readonly<Record<string, readonly string[]>>;
  /** `lines`: a JSON object a line on stdin and stdout. `ipc`: a Node script that calls `serve`; takes typed arrays. */
  readonly channel: 'lines' | 'ipc';
  /** For a debugger: its stderr is ours, and it can read our stdin as file descriptor 3. Only with `lines`. */
  readonly hasTerminal?: boolean;
}

/** The program crashed, hung, reported an error or broke its protocol. */
export class ProgramFailure extends Error {
  constructor(
    message: string,
    readonly timedOut = false,
    /** The signal that ended its process. */
    readonly signal?: NodeJS.Signals,
  ) {
    super(message);
  }
}

/** How the message of a time-out ends if the answer lay in the program's buffer. */
export const UNFLUSHED =
  ': the answer came only when its input was closed, so its output seems not to be flushed. Flush stdout after each line or, if it is just slow, allow more time';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How long a program may take to exit by itself. */
const GRACE_MS = 1000;

/** The value of `promise`, or null once the time is up. */
async function within<Value>(timeoutMs: number, promise: Promise<Value>): Promise<Value | null> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<null>((resolve) => {
    // If it is this process that was busy, an answer that lies waiting is read first.
    timer = setTimeout(() => setImmediate(resolve, null), Math.min(timeoutMs, LONGEST_TIMER_MS));
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

export class Program {
  private readonly group: ProcessGroup;
  private readonly ended: Promise<void>;
  private readonly stdoutLines?: { flush(): string };
  /** How the process ended, once all its output has been read. */
  private end: string | null = null;
  private waiting: ((answer: Message | string, sharesLine?: boolean) => void) | null = null;
  private readonly history = new AnswerHistory();

  constructor(
    private readonly launch: ProgramLaunch,
    private readonly log: Log,
  ) {
    const { command, cwd, env, channel, hasTerminal } = launch;
    this.group = startProcessGroup(command, {
      cwd,
      env,
      stdio:
        channel === 'ipc' ? ['ignore', 'pipe', 'pipe', 'ipc'] : hasTerminal ? ['pipe', 'pipe', 'inherit', 0] : 'pipe',
      serialization: 'advanced',
    });
    const { leader } = this.group;
    // Writing to a process that has died fails; its exit is what gets reported.
    leader.stdin?.on('error', () => {});
    leader.stderr?.setEncoding('utf8').on('data', (text: string) => log.add(text));
    const stdout = leader.stdout?.setEncoding('utf8');
    if (channel === 'ipc') stdout?.on('data', (text: string) => log.add(text));
    else if (stdout) this.stdoutLines = readLines(stdout, (line) => this.receiveLine(line));
    leader.on('message', (message) => this.receive(message));
    this.ended = this.watch();
  }

  /** A private folder for files that are passed to the program. It lasts until `stop`, `kill` or a failure. */
  get folder(): string {
    return this.group.folder;
  }

  get pid(): number | undefined {
    return this.group.leader.pid;
  }

  /** Throws a ProgramFailure for anything but one of the request's answers. Only after `error` does the process live on. */
  async ask(request: Message, timeoutMs: number, isDoubtful?: (answer: Message) => boolean): Promise<Message> {
    const answer = this.end ?? (await this.answerTo(request, timeoutMs, isDoubtful));
    const hint = answer === null && (await this.answersOnEndOfInput()) ? UNFLUSHED : '';
    this.waiting = null;
    // What was printed before the answer is in the pipes already; one more turn brings it into this request's log.
    await nextTurn();
    const { role, answers } = this.launch;
    const expected = answers[request.type];
    if (answer && typeof answer === 'object' && expected.includes(answer.type)) return answer;
    const asked = `"${request.type}"`;
    if (typeof answer === 'object' && answer?.type === 'error') {
      throw new ProgramFailure(`${role} failed in ${asked}: ${String(answer.message)}`);
    }
    const signal = this.group.leader.signalCode ?? undefined;
    await this.kill();
    const late = `did not answer ${asked} within ${timeoutMs / 1000} s${hint}`;
    if (answer === null) throw new ProgramFailure(`${role} ${late}`, true);
    if (typeof answer === 'string')
      throw new ProgramFailure(`${role} ${answer} before it answered ${asked}`, false, signal);
    throw new ProgramFailure(`${role} answered ${asked} with "${answer.type}", not "${expected.join('" or "')}"`);
  }

  /** Closes the program's input, gives it a moment to exit, and ends what is left. */
  async stop(): Promise<void> {
    const { leader } = this.group;
    leader.stdin?.end();
    if (leader.connected) leader.send({ type: 'exit' }, () => {});
    if (!this.waiting) await within(GRACE_MS, this.ended);
    await this.kill();
  }

  async kill(): Promise<void> {
    this.group.destroy();
    await this.ended;
  }

  /** The answer, how the process ended, or null for a time-out. */
  private async answerTo(
    request: Message,
    timeoutMs: number,
    isDoubtful?: (answer: Message) => boolean,
  ): Promise<Message | string | null> {
    const { leader } = this.group;
    const startMs = performance.now();
    let doubted: Message | null = null;
    let patience: NodeJS.Timeout | undefined;
    const answered = new Promise<Message | string>((resolve) => {
      this.waiting = (answer, sharesLine = false) => {
        if (typeof answer === 'string') return resolve(doubted ?? answer);
        const fits = this.launch.answers[request.type].includes(answer.type) && !isDoubtful?.(answer);
        const candidate = { type: answer.type, fits, sharesLine };
        const weight = this.history.weigh(candidate);
        if (weight === 'taken') {
          this.history.note(candidate, performance.now() - startMs);
          this.waiting = null;
          return resolve(answer);
        }
        this.log.add(`${JSON.stringify(answer)}\n`);
        if (weight === 'printed') return;
        doubted = answer;
        patience ??= setTimeout(() => resolve(doubted ?? answer), this.history.patienceMs);
      };
    });
    if (leader.connected) leader.send(request, () => {});
    else leader.stdin?.write(`${JSON.stringify(request)}\n`);
    return (await within(timeoutMs, answered).finally(() => clearTimeout(patience))) ?? doubted;
  }

  /** Most languages buffer what goes to a pipe until they exit, which is the commonest cause of a time-out. */
  private async answersOnEndOfInput(): Promise<boolean> {
    const { stdin } = this.group.leader;
    if (!stdin) return false;
    stdin.end();
    const late = await within(GRACE_MS, new Promise<Message | string>((resolve) => (this.waiting = resolve)));
    return late !== null && typeof late === 'object';
  }

  /** Takes an answer, and says whether it was one. Anything else is something that a library printed. */
  private receive(message: unknown, sharesLine = false): boolean {
    const type = (message as Partial<Message> | null)?.type ?? '';
    const isAnswer = type === 'error' || Object.values(this.launch.answers).some((types) => types.includes(type));
    if (!isAnswer || !this.waiting) return false;
    this.waiting(message as Message, sharesLine);
    return true;
  }

  private receiveLine(line: string): void {
    const { text, object } = splitLine(line);
    const printed = this.receive(object, text.trim() !== '') ? text : line;
    if (printed.trim()) this.log.add(`${printed}\n`);
  }

  private async watch(): Promise<void> {
    const end = await endOf(this.group);
    this.log.add(this.stdoutLines?.flush() ?? '');
    this.end = end;
    this.waiting?.(end);
  }
}
