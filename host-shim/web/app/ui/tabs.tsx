import type { KeyboardEvent, ReactNode } from "react";

interface Props<Tab> {
  tabs: readonly Tab[];
  chosen: Tab;
  onChoose(tab: Tab): void;
}

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** One tab stop, with arrow keys to move. */
export function Tabs<Tab extends string>({ tabs, chosen, onChoose }: Props<Tab>): ReactNode {
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent): void => {
    const move = MOVES[key];
    if (!move) return;
    const index = (tabs.indexOf(chosen) + move + tabs.length) % tabs.length;
    onChoose(tabs[index] ?? chosen);
    (currentTarget.children[index] as HTMLElement).focus();
  };
  return (
    <div className="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          type="button"
          role="tab"
          aria-selected={tab === chosen}
          tabIndex={tab === chosen ? 0 : -1}
          onClick={() => onChoose(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}
