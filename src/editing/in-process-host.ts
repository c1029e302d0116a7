import { messageOf, type Warn } from '../base/input-error.js';
import { infoOf, type Driver } from './driver.js';
import type { EditorHost } from './host.js';
import { ProgramFailure } from './program.js';
import { openSession, type AnyEditor } from './session.js';
import { supervise } from './supervise.js';

function fail(error: unknown): never {
  throw new ProgramFailure(`the editor failed: ${messageOf(error)}`);
}

/** Hosts an editor in this process, for benchmarks and tests: the same calls and checks, but no time-out and no log. */
export function inProcessHost(editor: AnyEditor, warn?: Warn): EditorHost {
  const driver: Driver = {
    hello: async () => ({ ...infoOf(editor), sessions: true }),
    async open({ image, channels, ...request }) {
      const session = await openSession(editor, {
        ...request,
        image: image && (() => image.data),
        channels: channels?.map((channel) => ({ name: channel.name, image: () => channel.image.data })),
      }).catch(fail);
      return {
        start: () => session.start().catch(fail),
        edit: (edit) => session.edit(edit).catch(fail),
        close: () => session.close().catch(fail),
      };
    },
    stop: async () => {},
  };
  return supervise(() => driver, warn);
}
