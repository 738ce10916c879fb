/** What the server that holds the page wants it to show. */
import demo from "./demo.yaml?raw";
import type { Source } from "./hooks/use-opened.ts";

const LIVE_TIMEOUT_MS = 20_000;

async function download(path: string, signal?: AbortSignal): Promise<Blob> {
  const response = await fetch(path, { cache: "no-store", signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

export async function servedSource(): Promise<Source> {
  const { mode, name = "file" }: { mode?: string; name?: string } = await download("source.json")
    .then(async (blob) => JSON.parse(await blob.text()))
    .catch(() => ({}));
  if (mode === "file") return { origin: "file", name, read: () => download("file") };
  if (mode === "live") {
    const read = (): Promise<Blob> => download("live", AbortSignal.timeout(LIVE_TIMEOUT_MS));
    return { origin: "live", name: "Live cluster", read };
  }
  return { origin: "demo", name: "Two jobs, six GPUs", read: async () => new Blob([demo]) };
}
