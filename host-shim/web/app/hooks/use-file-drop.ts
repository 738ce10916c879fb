import { useEffect, useEffectEvent, useState } from "react";

/** Takes files that are dropped anywhere on the page, and returns whether some hover over it. */
export function useFileDrop(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover" || event.relatedTarget !== null);
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return dragging;
}
