import { useEffect, useEffectEvent } from "react";

const TAKES_TEXT = "input:not([type=range], [type=checkbox]), select, dialog *";

/** Single keys that work anywhere on the page but where text is typed. */
export function useShortcuts(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).matches(TAKES_TEXT)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
