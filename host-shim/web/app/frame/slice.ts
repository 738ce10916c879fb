/** A list is cut to the part that is on screen before it leaves the worker. */

export const SLICE_ROWS = 150;

export interface ListView {
  search: string;
  offset: number;
}

export interface Slice<Row> {
  total: number;
  offset: number;
  rows: Row[];
}

/** The rows whose text has each word of the search. A word with `=` must be there whole. */
export function slice<Row>(
  all: readonly Row[],
  view: ListView,
  textOf: (row: Row) => string,
): Slice<Row> {
  const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean =>
    words.every((word) => ` ${text} `.includes(word.includes("=") ? ` ${word} ` : word));
  const rows = words.length > 0 ? all.filter((row) => matches(textOf(row).toLowerCase())) : all;
  const offset = Math.max(0, Math.min(view.offset, rows.length - SLICE_ROWS));
  return { total: rows.length, offset, rows: rows.slice(offset, offset + SLICE_ROWS) };
}
