/** Reads files as editors and shells write them: UTF-8 or UTF-16, with or without a byte order mark. */

/** What is wrong with a file, in the form that the module uses too. */
export function faultAt(line: number, cause: string): Error {
  return new Error(`line ${line}: ${cause}`);
}

/** For a message about an edited scenario, whose lines are in no file of the user's. */
export function withoutLine(message: string): string {
  return message.replace(/^(note: )?line [^:]*: /, "");
}

async function encodingOf(file: Blob): Promise<string> {
  const start = new Uint8Array(await file.slice(0, 4).arrayBuffer());
  const [first, second] = start;
  let encoding = "utf-8";
  if (first === 0xff || second === 0) encoding = "utf-16le";
  else if (first === 0xfe || first === 0) encoding = "utf-16be";
  if (new TextDecoder(encoding).decode(start).includes("\0")) {
    throw new Error("this is neither UTF-8 nor UTF-16");
  }
  return encoding;
}

/** The strict decoder does not say where it failed, and the lenient one leaves a mark there. */
async function encodingFault(file: Blob, encoding: string): Promise<Error> {
  const text = new TextDecoder(encoding).decode(await file.arrayBuffer());
  const line = text.slice(0, text.indexOf("\ufffd")).split(/\r\n?|\n/).length;
  return faultAt(line, `this is not ${encoding.toUpperCase()} text; save the file as UTF-8`);
}

interface Reading {
  /** Gets the share that has been read. */
  onRead?(share: number): void;
  /** The file may end in the middle of a character. */
  mayBeCut?: boolean;
}

/** The file's text, piece by piece, with each CRLF or CR as LF. */
export async function* readText(
  file: Blob,
  { onRead, mayBeCut = false }: Reading = {},
): AsyncGenerator<string> {
  const pieceBytes = 1 << 20;
  const encoding = await encodingOf(file);
  const decoder = new TextDecoder(encoding, { fatal: true });
  let afterCr = false;
  for (let start = 0; start < file.size; start += pieceBytes) {
    onRead?.(start / file.size);
    const end = start + pieceBytes;
    const bytes = await file.slice(start, end).arrayBuffer();
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: mayBeCut || end < file.size });
    } catch {
      throw await encodingFault(file.slice(0, end), encoding);
    }
    yield text.slice(afterCr && text.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
    afterCr = text.endsWith("\r");
  }
}

/** Enough of the text to tell what kind of file it is. */
export function startOfText(file: Blob): Promise<string> {
  return readAll(readText(file.slice(0, 4096), { mayBeCut: true }));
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
