/** Reads files as editors and shells write them: UTF-8 or UTF-16, with or without a byte order mark. */

/** What is wrong with a file, in the form that the module uses too. */
export function faultAt(line: number, cause: string): Error {
  return new Error(`line ${line}: ${cause}`);
}

/** For a message about an edited scenario, whose lines are in no file of the user's. */
export function withoutLine(message: string): string {
  return message.replace(/^(note: )?line [^:]*: /, "");
}

async function decoderFor(file: Blob): Promise<TextDecoder> {
  const start = new Uint8Array(await file.slice(0, 4).arrayBuffer());
  const [first, second] = start;
  let encoding = "utf-8";
  if (first === 0xff || second === 0) encoding = "utf-16le";
  else if (first === 0xfe || first === 0) encoding = "utf-16be";
  if (new TextDecoder(encoding).decode(start).includes("\0")) {
    throw new Error("this is neither UTF-8 nor UTF-16");
  }
  return new TextDecoder(encoding);
}

/** The file's text, piece by piece, with each CRLF or CR as LF. `onRead` gets the share that has been read. */
export async function* readText(
  file: Blob,
  onRead?: (share: number) => void,
): AsyncGenerator<string> {
  const pieceBytes = 1 << 20;
  const decoder = await decoderFor(file);
  let afterCr = false;
  for (let start = 0; start < file.size; start += pieceBytes) {
    onRead?.(start / file.size);
    const bytes = await file.slice(start, start + pieceBytes).arrayBuffer();
    const text = decoder.decode(bytes, { stream: start + pieceBytes < file.size });
    yield text.slice(afterCr && text.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
    afterCr = text.endsWith("\r");
  }
}

export async function readAll(pieces: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const piece of pieces) text += piece;
  return text;
}

/** The lines that end in a newline. A last one without it is left out. */
export async function* wholeLines(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const piece of pieces) {
    const lines = piece.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
}
