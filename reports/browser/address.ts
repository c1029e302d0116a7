// The page's address holds all that the reader has chosen, so a reload, Back or a copied link shows the same.

/** Browsers ignore a page that writes its history much more often than this. */
const MOST_WRITES = 50;
const WITHIN_MS = 10_000;
const PAUSE_MS = 250;

let writes: number[] = [];
let pending: ReturnType<typeof setTimeout> | undefined;
addEventListener('hashchange', () => clearTimeout(pending));

export const readAddress = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

/** Whether the reader has come back to an address that this page completed. One that a link has just opened is not. */
export const isRevisit = (): boolean => history.state !== null;

/** Sets or, for null, removes parts of the address, and adds no entry to the history. */
export function writeAddress(parts: Readonly<Record<string, string | null>>): void {
  const write = (): void => {
    const address = readAddress();
    for (const [key, value] of Object.entries(parts)) {
      if (value === null) address.delete(key);
      else address.set(key, value);
    }
    const isSame = String(address) === String(readAddress());
    if (isSame && isRevisit()) return;
    writes.push(performance.now());
    history.replaceState('completed', '', isSame ? location.href : `#${address}`);
  };
  clearTimeout(pending);
  writes = writes.filter((time) => time > performance.now() - WITHIN_MS);
  if (writes.length < MOST_WRITES) write();
  else pending = setTimeout(write, PAUSE_MS);
}
