/** A changed scenario outlasts a reload, in the tab's own storage. */
import { useEffect } from "react";
import type { Source } from "../sources.ts";
import type { Opened } from "./use-opened.ts";

const KEY = "changed scenario";
/** A tab may store about five million characters. */
const LARGEST_KEPT = 2 << 20;

export function keptSource(): Source | undefined {
  const kept = sessionStorage.getItem(KEY);
  if (!kept) return undefined;
  const { text, changes, ...rest }: Omit<Source, "read"> & { text: string } = JSON.parse(kept);
  const previous = { ...rest, read: async () => new Blob([text]) };
  return { ...previous, changes, previous };
}

/** One that is too large to keep makes the browser ask before it leaves the page. */
export function useKeptChanges(opened?: Opened): void {
  useEffect(() => {
    if (!opened) return;
    const { name, origin, simulate, changes } = opened.source;
    const { json } = opened.overview;
    const current = new AbortController();
    const { signal } = current;
    sessionStorage.removeItem(KEY);
    if (changes && json && json.size > LARGEST_KEPT) {
      window.addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    } else if (changes) {
      json?.text().then((text) => {
        const kept = JSON.stringify({ name, origin, simulate, changes, text });
        if (!signal.aborted) sessionStorage.setItem(KEY, kept);
      });
    }
    return () => current.abort();
  }, [opened]);
}
