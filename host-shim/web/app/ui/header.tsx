import { type ReactNode, useRef } from "react";
import type { Opened } from "../hooks/use-opened.ts";

interface Props {
  opened?: Opened;
  onFiles(files: File[]): void;
}

function kindOf({ source, overview }: Opened): string {
  if (source.origin === "live") return "read-only";
  if (overview.scenario)
    return `${source.origin === "edit" ? "edited " : ""}scenario, in the model cluster`;
  const format = { dateStyle: "medium", timeStyle: "long" } as const;
  return `recording from ${new Date(overview.start).toLocaleString("en-GB", format)}`;
}

export function Header({ opened, onFiles }: Props): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <header className="masthead">
      <img src="icon.svg" alt="" width={24} height={24} />
      <h1>Muster</h1>
      <p className="source">
        <strong>{opened?.source.name}</strong>{" "}
        <span className="muted">{opened && kindOf(opened)}</span>
      </p>
      <button type="button" onClick={() => picker.current?.click()}>
        Open file…
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Otherwise the same file could not be chosen again once it is mended.
          target.value = "";
        }}
      />
      <select
        aria-label="Theme"
        onChange={({ target }) => {
          document.documentElement.style.colorScheme = target.value;
        }}
      >
        <option value="">System theme</option>
        <option value="light">Light</option>
        <option value="dark">Dark</option>
      </select>
    </header>
  );
}
