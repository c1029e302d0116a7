// TotalSegmentator and Connectome Workbench keep the names of labels as XML in an extension of the header.
import type { SegmentName } from '../volume-file.js';

const TABLE = /<LabelTable\b.*?<\/LabelTable>/s;
const LABEL = /<Label\s[^<>]*?\b(?:Key|Index)\s*=\s*["']\s*(-?\d+)\s*["'][^<>]*(?<!\/)>(.*?)<\/Label>/gs;
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const textOf = (xml: string): string =>
  xml.replace(
    /<!\[CDATA\[(.*?)\]\]>|&(amp|lt|gt|quot|apos);|&#(\d{1,6}|x[\da-f]{1,5});/gis,
    (_, literal?: string, entity?: string, code?: string) =>
      literal ?? (entity ? ENTITIES[entity] : String.fromCodePoint(Number(`0${code}`))),
  );

/** `extensions` are the bytes between the header and the voxels. Writers give the table's extension various codes. */
export function labelNamesIn(extensions: Buffer): SegmentName[] {
  const [table = ''] = TABLE.exec(extensions.toString()) ?? [];
  const names = new Map([...table.matchAll(LABEL)].map(([, key, xml]) => [Number(key), textOf(xml).trim()]));
  return [...names].flatMap(([label, name]) => (label !== 0 && name ? { name, label, layer: 0 } : []));
}
