// What the review page knows of the ledger, and its requests to the server.
import type { MaskVerdict } from '../../src/oracles/learned/verdicts.js';
import type { ReviewList, ReviewRow, ReviewScene } from '../oracle/review-list.js';
import { readPacked } from './dom.js';

/** A mask on this page. */
export interface Item {
  row: ReviewRow;
  /** The name and the verdict that are this page's. One that another page gives under the same name never is. */
  by: string;
  verdict: MaskVerdict | null;
}

async function ask(path: string, body?: URLSearchParams): Promise<Response> {
  const response = await fetch(path, body && { method: 'POST', body }).catch(() => {
    throw new Error('The server does not answer, so nothing is saved. Start "segsim oracle review" again.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const namesOf = ({ case: name, version }: ReviewRow): Record<string, string> => ({ case: name, version });
const keyOf = (row: ReviewRow): string => JSON.stringify(namesOf(row));

export class ReviewState {
  /** The masks that have been due since the page opened. They stay once judged, so that a slip can be mended. */
  readonly items: Item[] = [];
  reviewer = '';
  lost: string | null = null;

  async refresh(): Promise<void> {
    const list = (await (await ask('list')).json()) as ReviewList;
    this.reviewer = list.by;
    this.take(list);
  }

  async settleLost(choice: string): Promise<void> {
    this.take((await (await ask(choice, new URLSearchParams())).json()) as ReviewList);
  }

  async sceneOf({ row }: Item): Promise<ReviewScene> {
    return readPacked<ReviewScene>(await (await ask(`scene?${new URLSearchParams(namesOf(row))}`)).blob());
  }

  /** Null takes the verdict back. `shown` comes from the scene that the reviewer saw. */
  async save(item: Item, verdict: MaskVerdict | null, shown: string): Promise<void> {
    const form = { ...namesOf(item.row), by: item.by, verdict: verdict ?? '', was: item.verdict ?? '', shown };
    const list = (await (await ask('verdict', new URLSearchParams(form))).json()) as ReviewList;
    Object.assign(item, { verdict, by: verdict ? list.by : this.reviewer });
    this.take(list);
  }

  private take({ rows, lost }: ReviewList): void {
    const known = new Map(this.items.map((item) => [keyOf(item.row), item]));
    for (const row of rows) {
      const item = known.get(keyOf(row));
      if (item) item.row = row;
      else if (row.due) this.items.push({ row, by: this.reviewer, verdict: row.own });
    }
    this.lost = lost;
  }
}
