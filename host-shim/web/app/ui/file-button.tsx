import { type ReactNode, useRef } from "react";

export function FileButton({
  label,
  onFiles,
}: {
  label: string;
  onFiles(files: File[]): void;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => picker.current?.click()}>
        {label}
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
    </>
  );
}
