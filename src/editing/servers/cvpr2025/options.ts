import { InputError } from '../../../base/input-error.js';
import type { EditorOptions } from '../../contract.js';

export const OPTIONS = { spacing_order: 'zyx', window: 'none' };

/** The two numbers of a window such as `40/400`; none for any other text. */
export const levelAndWidth = (window: string): number[] =>
  /^(-?\d+(?:\.\d+)?)\/(\d+(?:\.\d+)?)$/.exec(window)?.slice(1).map(Number) ?? [];

export function requireOptions(options: EditorOptions): void {
  const { spacing_order: order, window } = { ...OPTIONS, ...options };
  const refusal = (option: string, remedy: string): InputError =>
    new InputError({ problem: `the option ${option} of cvpr2025 cannot be "${options[option]}"`, remedy });
  if (order !== 'zyx' && order !== 'xyz') throw refusal('spacing_order', 'Give zyx or xyz.');
  if (window !== 'none' && window !== 'auto' && !levelAndWidth(String(window))[1])
    throw refusal('window', 'Give none, auto, or a level and a width as in 40/400.');
}
