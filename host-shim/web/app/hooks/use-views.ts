import { useMemo, useState } from "react";
import type { ListName, Selection, Wanted } from "../frame/frame.ts";
import type { ListView } from "../frame/slice.ts";
import type { ScheduleView } from "../schedule/schedule.ts";
import type { ListControl } from "../ui/panel.tsx";

/** The lists on each tab. */
export const TABS = {
  Schedule: ["queue"],
  Groups: ["groups", "pods"],
  Nodes: ["nodes", "pods"],
  Calls: ["calls"],
  Report: [],
} as const satisfies Record<string, ListName[]>;

export type Tab = keyof typeof TABS;

const WHOLE: ListView = { search: "", offset: 0 };

/** What the reader looks at: the tab, each list's search and place, and what is chosen. */
export interface Views {
  tab: Tab;
  wanted: Wanted;
  schedule: ScheduleView;
  setSchedule(view: ScheduleView): void;
  setTab(tab: Tab): void;
  select(selection: Selection): void;
  control(list: ListName): ListControl;
  findPods(search: string): void;
}

export function useViews(first: Tab): Views {
  const [tab, setTab] = useState(first);
  const [lists, setLists] = useState<Partial<Record<ListName, ListView>>>({});
  const [selection, setSelection] = useState<Selection>({});
  const [schedule, setSchedule] = useState<ScheduleView>({
    zoom: 0,
    offset: 0,
    rows: 60,
    measure: "extended",
  });
  const wanted = useMemo(() => {
    const shown = TABS[tab].map((name) => [name, lists[name] ?? WHOLE]);
    return {
      ...Object.fromEntries(shown),
      schedule: tab === "Schedule" ? schedule : undefined,
      selection,
    };
  }, [tab, lists, schedule, selection]);

  const select = (chosen: Selection): void => setSelection((last) => ({ ...last, ...chosen }));
  const control = (list: ListName): ListControl => ({
    view: lists[list] ?? WHOLE,
    onView: (view) => setLists((last) => ({ ...last, [list]: view })),
  });
  const findPods = (search: string): void => {
    select({ pod: undefined });
    control("pods").onView({ search, offset: 0 });
    if (!wanted.pods) setTab("Groups");
  };
  return { tab, wanted, schedule, setSchedule, setTab, select, control, findPods };
}
