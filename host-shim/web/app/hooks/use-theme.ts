import { useLayoutEffect, useState } from "react";

const KEY = "theme";

/** `light`, `dark`, or empty for the system's. The browser remembers it. */
export function useTheme(): [string, (theme: string) => void] {
  const [theme, setTheme] = useState(() => localStorage.getItem(KEY) ?? "");
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem(KEY, theme);
  }, [theme]);
  return [theme, setTheme];
}
