import type { ReactNode } from "react";
import type { ListView } from "../frame/slice.ts";

export interface ListControl {
  view: ListView;
  onView(view: ListView): void;
}

interface Props {
  title: string;
  summary?: string;
  control: ListControl;
  /** Another panel lies on top of it. */
  covered?: boolean;
  children: ReactNode;
}

/** A titled view with a search box. */
export function Panel({ title, summary, control, covered, children }: Props): ReactNode {
  const topic = title.toLowerCase();
  return (
    <section className={`panel ${topic}`} aria-label={title} inert={covered}>
      <header>
        <h2>{title}</h2>
        <span className="summary muted" title={summary}>
          {summary}
        </span>
        <input
          type="search"
          aria-label={`Search ${topic}`}
          placeholder="Search"
          value={control.view.search}
          onChange={({ target }) => control.onView({ search: target.value, offset: 0 })}
        />
      </header>
      {children}
    </section>
  );
}
