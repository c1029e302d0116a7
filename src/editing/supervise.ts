// Makes a host of any driver: failures become values, answers are checked, and a failed editor is replaced.
import { quiet, type Warn } from '../base/input-error.js';
import { asOnlyLabel, mapLabels, sameLabelMasks, unionOfAll, type LabelMasks } from '../volume/label-masks.js';
import { emptyMask, isEmpty, sameMask } from '../volume/mask.js';
import type { Answer, Driver, DriverSession } from './driver.js';
import {
  type EditedLabels,
  type EditorFailure,
  type EditorHost,
  type EditorInfo,
  type HostedSession,
  type SessionRequest,
} from './host.js';
import type { Log } from './log.js';
import { ProgramFailure } from './program.js';
import { Supervisor } from './supervisor.js';

const LISTED_LABELS = 12;

const listed = (labels: readonly number[]): string =>
  labels.slice(0, LISTED_LABELS).join(', ') + (labels.length > LISTED_LABELS ? ', …' : '');

/** An answer as new masks for the labels that the editor was given. */
function accepted(answer: Answer, given: LabelMasks, { name, labels }: EditorInfo, warn: Warn): EditedLabels {
  if (answer === 'refused') return { masks: given, refused: true };
  const [{ size }] = given.values();
  const values = [...answer].filter(([, mask]) => !isEmpty(mask)).map(([value]) => value);
  const strays = labels ? values.filter((value) => !given.has(value)) : [];
  if (strays.length > 0) {
    throw new ProgramFailure(
      `the editor returned label ${listed(strays)}, but it was told only of ${listed([...given.keys()])}; it must write no other value but 0`,
    );
  }
  if (!labels && values.length > 1) {
    warn(
      `the editor ${name} returned several values, which were joined into one mask. If it edits label maps, let it say "labels: true", and run with --together.`,
    );
  }
  const written = labels ? answer : asOnlyLabel(unionOfAll([...answer.values()], size));
  const masks = mapLabels(given, (before, label) => {
    const after = written.get(label) ?? emptyMask(size);
    return after === before || sameMask(before, after) ? before : after;
  });
  return { masks, refused: false };
}

/** A host that starts a driver when one is needed, and another after each failure. */
export function supervise(start: (log: Log) => Driver | Promise<Driver>, warn: Warn = quiet): EditorHost {
  const supervisor = new Supervisor((log) => {
    const driver = Promise.resolve(start(log));
    const info = driver.then((started) => started.hello());
    const stop = (): Promise<void> =>
      driver.then(
        (started) => started.stop(),
        () => undefined,
      );
    return { driver, info, sessions: new Set<DriverSession>(), stop };
  });
  const isOpen = (session: DriverSession): boolean => supervisor.running?.sessions.has(session) ?? false;

  async function close(session: DriverSession): Promise<null> {
    if (supervisor.running?.sessions.delete(session)) await session.close();
    return null;
  }

  const openSessions = (): DriverSession[] => [...(supervisor.running?.sessions ?? [])];

  /** An editor that can still answer is told to close its sessions before it is ended, so it can free what they hold. */
  const attempt = <Value>(action: () => Promise<Value>): Promise<Value | EditorFailure> =>
    supervisor.attempt(() =>
      action().catch(async (error: unknown) => {
        if (!(error instanceof ProgramFailure && error.timedOut)) {
          for (const session of openSessions()) await close(session).catch(() => undefined);
        }
        throw error;
      }),
    );

  async function openSession(request: SessionRequest): Promise<HostedSession> {
    const editor = supervisor.started();
    const info = await editor.info;
    const session = await (await editor.driver).open({ ...request, options: { ...info.options, ...request.options } });
    editor.sessions.add(session);
    let last = request.masks;

    const answered = (given: LabelMasks, ask: () => Promise<Answer>): Promise<EditedLabels | EditorFailure> =>
      attempt(async () => {
        if (!isOpen(session)) throw new ProgramFailure('the editor has no case open');
        const edited = accepted(await ask(), given, info, warn);
        last = edited.masks;
        return edited;
      });

    return {
      start: () =>
        answered(last, () => {
          if (info.start && session.start) return session.start();
          throw new ProgramFailure('the editor cannot start by itself, since it does not say "start: true"');
        }),
      edit: (edit) =>
        answered(edit.masks, () => session.edit({ ...edit, maskReplaced: !sameLabelMasks(edit.masks, last) })),
      close: () => attempt(() => close(session)),
    };
  }

  return {
    hello: () => attempt(async () => supervisor.started().info),
    openSession: (request) => attempt(() => openSession(request)),
    close: () =>
      attempt(async () => {
        for (const session of openSessions()) await close(session);
        return null;
      }),
    takeLog: () => supervisor.log.take(),
    stop: () => supervisor.stop(),
  };
}
