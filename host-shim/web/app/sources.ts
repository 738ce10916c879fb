/** Where the page gets what it shows. */
import largeGang from "./examples/large-gang.yaml?raw";
import twoJobs from "./examples/two-jobs.yaml?raw";
import type { Treatment } from "./load.ts";

export interface Source extends Treatment {
  name: string;
  read(): Promise<Blob>;
  /** An example plays at once, and `live` is read again and again. */
  origin: "example" | "file" | "live";
  /** What Undo goes back to. A source that has one keeps the time and the view. */
  previous?: Source;
}

const LIVE_TIMEOUT_MS = 20_000;

function example(name: string, text: string): Source {
  return { origin: "example", name, read: async () => new Blob([text]) };
}

export const EXAMPLES = [
  example("A large gang gets its turn", largeGang),
  example("Two jobs, six GPUs", twoJobs),
] as const;

export function fileSource(file: File): Source {
  return { origin: "file", name: file.name, read: async () => file };
}

/** The source as it was opened, before any change. */
export function firstOf(source: Source): Source {
  return source.previous ? firstOf(source.previous) : source;
}

async function download(path: string, signal?: AbortSignal): Promise<Blob> {
  const response = await fetch(path, { cache: "no-store", signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

/** What the server that holds the page wants it to show. */
export async function servedSource(): Promise<Source> {
  const { mode, name = "file" }: { mode?: string; name?: string } = await download("source.json")
    .then(async (blob) => JSON.parse(await blob.text()))
    .catch(() => ({}));
  if (mode === "file") return { origin: "file", name, read: () => download("file") };
  if (mode === "live") {
    const read = (): Promise<Blob> => download("live", AbortSignal.timeout(LIVE_TIMEOUT_MS));
    return { origin: "live", name: "Live cluster", read };
  }
  return EXAMPLES[0];
}
