import type { ReactNode } from "react";
import type { Opened } from "../hooks/use-opened.ts";
import { useTheme } from "../hooks/use-theme.ts";
import { EXAMPLES, firstOf, type Source } from "../sources.ts";
import { FileButton } from "./file-button.tsx";
import { Badge } from "./marks.tsx";

interface Props {
  opened?: Opened;
  /** What the server offers. */
  home?: Source;
  onOpen(source: Source): void;
  onFiles(files: File[]): void;
}

function Kind({ opened: { source, overview } }: { opened: Opened }): ReactNode {
  const format = { dateStyle: "medium", timeStyle: "long" } as const;
  const date = new Date(overview.start).toLocaleString("en-GB", format);
  if (source.origin === "live") return "read-only";
  switch (overview.kind) {
    case "recording":
      return `recording from ${date}`;
    case "snapshot":
      return overview.start > 0 ? `snapshot up to ${date}` : "snapshot";
    case "simulation":
      return <Badge tone="warn">simulated from the snapshot: no cluster saw this</Badge>;
    case "history":
      return "jobs, played in the model cluster";
    case "scenario":
      return `${source.changes ? "changed " : ""}scenario, in the model cluster`;
  }
}

export function Header({ opened, home, onOpen, onFiles }: Props): ReactNode {
  const [theme, setTheme] = useTheme();
  const isAway = home && home.origin !== "example" && opened && firstOf(opened.source) !== home;
  return (
    <header className="masthead">
      <img src="icon.svg" alt="" width={24} height={24} />
      <h1>Muster</h1>
      <p className="source">
        <strong>{opened?.source.name}</strong>{" "}
        <span className="muted">{opened && <Kind opened={opened} />}</span>
      </p>
      {isAway && (
        <button type="button" onClick={() => onOpen(home)}>
          Back to {home.origin === "live" ? "the live view" : home.name}
        </button>
      )}
      <select
        aria-label="Examples"
        value=""
        onChange={({ target }) => onOpen({ ...(EXAMPLES[Number(target.value)] as Source) })}
      >
        <option value="" hidden>
          Examples
        </option>
        {EXAMPLES.map(({ name }, index) => (
          <option key={name} value={index}>
            {name}
          </option>
        ))}
      </select>
      <FileButton label="Open file…" onFiles={onFiles} />
      <select aria-label="Theme" value={theme} onChange={({ target }) => setTheme(target.value)}>
        <option value="">System theme</option>
        <option value="light">Light</option>
        <option value="dark">Dark</option>
      </select>
    </header>
  );
}
