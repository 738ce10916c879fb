/** Files that people open in place of one that the page reads. Each is refused with what to do. */

/** A browser's longest string is a little longer. */
const LARGEST_FILE_MIB = 500;

const ARCHIVES: [signature: string, advice: string][] = [
  ["31,139,", "this is compressed with gzip; unpack it with gunzip first"],
  ["80,75,3,4", "this is a zip archive or a workbook; unpack it, or save the sheet as CSV"],
];

const ADVICE_ON_KUBECTL = "save `kubectl get nodes,pods -A -o json` instead";

const TEXTS: [pattern: RegExp, advice: string][] = [
  [/^\s*(NAMESPACE +)?NAME {2,}[A-Z]/, `this is kubectl's table; ${ADVICE_ON_KUBECTL}`],
  [/^\s*Name: {2,}\S/, `this is from \`kubectl describe\`; ${ADVICE_ON_KUBECTL}`],
  [
    /^\{"(in":\[|state":\{"version")/m,
    "this is a part of a recording, without the snapshot that it starts from; open the whole file",
  ],
];

export async function refuseUnreadable(file: Blob): Promise<void> {
  const mebibytes = Math.ceil(file.size / 2 ** 20);
  if (mebibytes > LARGEST_FILE_MIB) {
    throw new Error(
      `it has ${mebibytes} MiB, and the page takes ${LARGEST_FILE_MIB}; ` +
        "`muster simulate` and `muster replay` read larger files",
    );
  }
  const start = new Uint8Array(await file.slice(0, 4).arrayBuffer()).join();
  const [, advice] = ARCHIVES.find(([signature]) => start.startsWith(signature)) ?? [];
  if (advice) throw new Error(advice);
}

/** For a text that is no recording. */
export function refuseMistaken(text: string): void {
  const [, advice] = TEXTS.find(([pattern]) => pattern.test(text)) ?? [];
  if (advice) throw new Error(advice);
}

/** What the API server sends in place of objects. */
export function refuseStatus(documents: readonly Record<string, unknown>[]): void {
  const status = documents.find(({ kind }) => kind === "Status");
  if (!status) return;
  const { code = "", reason = "", message = "" } = status;
  throw new Error(
    `the API server sent an error in place of objects: ${code} ${reason}: ${message}`,
  );
}
