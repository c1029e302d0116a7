// The address of a server under test, and the key to it.
import { InputError } from '../../base/input-error.js';

const TOKEN_REMEDY = 'Leave that out: the address is stored with the results. Put a key or token in SEGSIM_TOKEN.';

/** The address without a slash at its end, so that a route can follow. `localhost:1527` means plain HTTP. */
export function addressOf(text: string): string {
  const withScheme = /^[a-z]+:\/\//i.test(text.trim()) ? text.trim() : `http://${text.trim()}`;
  // These two messages do not repeat the address, which may hold a secret.
  if (/^[^/]*\/\/[^/]*@/.test(withScheme))
    throw new InputError({ problem: "a server's address holds a user name or password", remedy: TOKEN_REMEDY });
  if (/[?#]/.test(withScheme))
    throw new InputError({ problem: `a server's address has a part after "?" or "#"`, remedy: TOKEN_REMEDY });
  if (!URL.canParse(withScheme) || !/^https?:/i.test(withScheme)) {
    const remedy = 'Write it as in http://localhost:8000 or https://gpu.example.org/path.';
    throw new InputError({ problem: `"${text}" is not the address of a server`, remedy });
  }
  return new URL(withScheme).href.replace(/\/+$/, '');
}

/** Whether what is sent there leaves this machine without encryption. */
export function isExposed(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return protocol === 'http:' && !/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

const token = (): string => process.env.SEGSIM_TOKEN?.trim() ?? '';

export function requireUsableToken(): void {
  if (/^[ -~]*$/.test(token())) return;
  const problem = 'SEGSIM_TOKEN holds a line break or another character that HTTP cannot carry';
  throw new InputError({ problem, remedy: 'Set it to the key alone.' });
}

export const authorization = (): Record<string, string> =>
  token() ? { Authorization: `Bearer ${token().replace(/^Bearer /, '')}` } : {};

/** Whatever a server says or prints passes through this before it is shown or stored. */
export const withoutToken = (text: string): string =>
  token() ? text.replaceAll(token().replace(/^Bearer /, ''), '[SEGSIM_TOKEN]') : text;
