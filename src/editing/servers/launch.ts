import type { Command } from '../command.js';

/** The name of a made-up structure, for which any of a model's labels will do. */
export const ANY_STRUCTURE = 'any structure';

/** A server that the suite starts. */
export interface OwnServer extends Command {
  /** The file that keeps what it prints. */
  readonly log: string;
}

export interface ServerLaunch<Kind extends string = string> {
  readonly kind: Kind;
  readonly address: string;
  readonly server?: OwnServer;
}

export interface MonaiLabelLaunch extends ServerLaunch<'monailabel'> {
  /** The options of these names. What the editor accepts depends on the model, so it is chosen before the greeting. */
  readonly model?: string;
  readonly label?: string;
}

export interface EntryLaunch extends Command {
  readonly kind: 'cvpr2025';
}
