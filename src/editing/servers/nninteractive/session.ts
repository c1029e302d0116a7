// One case on an nnInteractive server.
import { z } from 'zod';
import { toDense } from '../../../volume/dense.js';
import { voxelsIn } from '../../../volume/grid.js';
import type { Image } from '../../../volume/image.js';
import { maskOfLabel, ONLY_LABEL, withLabel, type LabelMasks } from '../../../volume/label-masks.js';
import { emptyMask, isEmpty, sameMask, type Mask } from '../../../volume/mask.js';
import type { DriverEdit } from '../../driver.js';
import { nonsense } from '../http.js';
import type { Ask } from '../link.js';
import { jsonOf } from '../replies.js';
import { inCommonType } from '../scan.js';
import { packArray } from './array.js';
import type { Capabilities } from './capabilities.js';
import type { Lease } from './lease.js';
import { patched } from './patch.js';
import { callOf, promptsOf, type Prompt } from './prompts.js';

const uploadedSchema = z.object({ original_image_shape: z.array(z.int()) });

/**
 * The server holds one binary mask with its prompts. Labels take turns in it, since a lease for each would soon use
 * up the server's. Loading a mask clears the prompts there, so they are kept here and sent again.
 */
export class Session {
  /** The label that the server holds; null where its state is of no use. */
  private held: number | null = null;
  /** Our copy of the server's mask. */
  private copy: Mask;
  private readonly steps: { label: number; prompts: Prompt[] }[] = [];

  constructor(
    private readonly lease: Lease,
    private readonly capabilities: Capabilities,
    private readonly image: Image,
  ) {
    this.copy = emptyMask(image.size);
  }

  async open(masks: LabelMasks): Promise<void> {
    const { askToOpen } = this.lease;
    const shape = this.image.size.toReversed();
    const array = packArray(inCommonType(this.image), [1, ...shape]);
    const reply = await askToOpen(callOf({ route: '/set_image', fields: { image_properties: {} }, array }));
    const taken = jsonOf(reply, uploadedSchema).original_image_shape.join('×');
    if (taken !== [1, ...shape].join('×'))
      throw nonsense(reply, `it took an image of 1×${shape.join('×')} for ${taken}`);
    await askToOpen(callOf({ route: '/set_target_buffer', fields: { shape, dtype: 'uint8' } }));
    const [[label, mask]] = masks;
    this.held = label;
    if (!isEmpty(mask) && this.capabilities.supports_initial_label) await this.load(label, mask, askToOpen);
  }

  async edit({ masks, interaction, undo }: DriverEdit): Promise<LabelMasks> {
    const { askToEdit } = this.lease;
    const { label = ONLY_LABEL } = interaction;
    const mask = maskOfLabel(masks, label);
    if (undo) await this.undo();
    const isStale = this.capabilities.supports_initial_label && !sameMask(this.copy, mask);
    if (this.held !== label || isStale) await this.load(label, mask, askToEdit);
    const prompts = promptsOf(interaction, mask.size);
    for (const prompt of prompts) await this.send(prompt, askToEdit);
    this.steps.push({ label, prompts });
    return withLabel(masks, label, this.copy);
  }

  /** The server can take back one prompt. */
  private async undo(): Promise<void> {
    const last = this.steps.pop();
    if (!last) return;
    if (this.capabilities.supports_undo && last.prompts.length === 1)
      await this.send({ route: '/undo', fields: {} }, this.lease.askToEdit);
    else this.held = null;
  }

  private async load(label: number, mask: Mask, ask: Ask): Promise<void> {
    const takesMask = this.capabilities.supports_initial_label;
    if (takesMask) {
      const array = packArray(toDense(mask), mask.size.toReversed());
      await ask(callOf({ route: '/add_initial_seg_interaction', fields: { run_prediction: false }, array }));
    } else await ask(callOf({ route: '/reset_interactions', fields: {} }));
    this.held = label;
    this.copy = takesMask ? mask : emptyMask(mask.size);
    // A model that takes no mask has to predict it again.
    for (const prompt of this.steps.flatMap((step) => (step.label === label ? step.prompts : [])))
      await this.send({ ...prompt, fields: { ...prompt.fields, run_prediction: !takesMask } }, ask);
  }

  private async send(prompt: Prompt, ask: Ask): Promise<void> {
    this.copy = patched(this.copy, await ask({ ...callOf(prompt), mostBytes: 8 * voxelsIn(this.image.size) }));
  }
}
