// Speaks the protocol of docs/editor-protocol.md: a JSON object a line, and volumes as files.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/input-error.js';
import { readChanges, readNrrdLabels, writeChanges, writeRawNrrd } from '../formats/exchange.js';
import type { LabelMasks } from '../volume/label-masks.js';
import { infoOf, type Answer, type Driver, type DriverSession } from './driver.js';
import { imageWriter, withFolder } from './exec-files.js';
import type { SessionRequest, Timeouts } from './host.js';
import { ProgramFailure, type Message, type Program } from './program.js';

const PROTOCOL = 1;

async function readOutput(file: string, read: () => LabelMasks | Promise<LabelMasks>): Promise<LabelMasks> {
  if (!existsSync(file)) throw new ProgramFailure('the editor answered "done", but its output file is missing');
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new ProgramFailure(`the editor's output cannot be used: ${error.problems[0].problem}`);
  }
}

export function execDriver(program: Pick<Program, 'ask' | 'folder' | 'stop'>, timeouts: Timeouts): Driver {
  const imagesOf = imageWriter(join(program.folder, 'images'));
  let hello: Message;
  let [opened, stillOpen] = [0, 0];
  /** For a program that exchanges changes: the masks of the last `edit` in any open session. */
  let held: LabelMasks = new Map();
  /** The output of the last refused step. If it appears after all, the refusal was an earlier step's second answer. */
  let refusedOutput: string | null = null;

  async function ask(request: Message, timeoutMs: number, isDoubtful?: (answer: Message) => boolean): Promise<Message> {
    const answer = await program.ask(request, timeoutMs, isDoubtful);
    if (refusedOutput === null || !existsSync(refusedOutput)) return answer;
    throw new ProgramFailure('the editor answered a step twice: it wrote an output after it had answered "refused"');
  }

  async function open(request: SessionRequest): Promise<DriverSession> {
    const { grid, names, options } = request;
    const folder = join(program.folder, `case-${++opened}`);
    const session = request.isOneLabelOfMany && hello.sessions === true ? opened : undefined;
    const fileNamed = (name: string): string => withFolder(join(folder, name));

    function nrrd(name: string, masks: LabelMasks): string {
      writeRawNrrd(fileNamed(name), masks, grid);
      return fileNamed(name);
    }

    function changes(name: string, masks: LabelMasks): string {
      writeChanges(fileNamed(name), held, masks);
      held = masks;
      return fileNamed(name);
    }

    async function answerTo(
      message: Message & { output: string },
      timeoutMs: number,
      before?: LabelMasks,
    ): Promise<Answer> {
      const { output } = message;
      if (output === refusedOutput) refusedOutput = null;
      const { type } = await ask(
        { ...message, session },
        timeoutMs,
        (answer) => answer.type === 'done' && !existsSync(output),
      );
      const read = (): LabelMasks | Promise<LabelMasks> =>
        before ? readChanges(output, before, grid) : readNrrdLabels(output, grid);
      const answer = type === 'refused' ? type : await readOutput(output, read);
      rmSync(output, { force: true });
      if (answer === 'refused') refusedOutput = output;
      return answer;
    }

    async function close(): Promise<void> {
      if (--stillOpen === 0) held = new Map();
      await ask({ type: 'close', session }, timeouts.editMs);
      rmSync(folder, { recursive: true, force: true });
    }

    const files = { ...imagesOf(request, folder), mask: nrrd('initial.nrrd', request.masks) };
    const geometry = { size: grid.size, spacing: grid.spacingMm, origin: grid.originMm, direction: grid.direction };
    const labels = hello.labels === true && names ? Object.fromEntries(names) : undefined;
    const opening = {
      type: 'open',
      case: request.case,
      seed: request.seed,
      ...files,
      ...geometry,
      options,
      labels,
      session,
    };
    stillOpen++;
    await ask(opening, timeouts.openMs).catch(async (error: unknown) => {
      await close().catch(() => undefined);
      throw error;
    });

    return {
      start: () => answerTo({ type: 'start', output: fileNamed('start.nrrd') }, timeouts.openMs),
      async edit({ step, masks, interaction, undo, maskReplaced }) {
        const edit = {
          type: 'edit',
          step,
          interaction,
          undo: undo || undefined,
          mask_replaced: maskReplaced || undefined,
        };
        const isBrief = hello.changes === true;
        const input = isBrief ? changes(`changes-${step}.bin`, masks) : nrrd(`mask-${step}.nrrd`, masks);
        const output = fileNamed(`output-${step}.${isBrief ? 'bin' : 'nrrd'}`);
        const message = { ...edit, [isBrief ? 'changes' : 'mask']: input, output };
        const answer = await answerTo(message, timeouts.editMs, isBrief ? masks : undefined);
        rmSync(input, { force: true });
        return answer;
      },
      close,
    };
  }

  return {
    async hello() {
      hello = await program.ask({ type: 'hello', protocol: PROTOCOL }, timeouts.openMs);
      return infoOf({ ...hello, name: hello.name });
    },
    open,
    stop: () => program.stop(),
  };
}
