import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";

interface Props {
  title: string;
  hint: string;
  action: string;
  onSubmit(values: FormData): void;
  children: ReactNode;
}

/** A button that opens a form. */
export function FormDialog({ title, hint, action, onSubmit, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, setOpen] = useState(false);
  useEffect(() => {
    if (open) dialog.current?.showModal();
  }, [open]);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {title}…
      </button>
      {open && (
        <dialog ref={dialog} aria-label={title} onClose={() => setOpen(false)}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              onSubmit(new FormData(event.currentTarget));
              dialog.current?.close();
            }}
          >
            <h2>{title}</h2>
            <p className="muted">{hint}</p>
            {children}
            <footer>
              <button type="button" onClick={() => dialog.current?.close()}>
                Cancel
              </button>
              <button type="submit" className="primary">
                {action}
              </button>
            </footer>
          </form>
        </dialog>
      )}
    </>
  );
}

/** A required number, unless the properties say otherwise. */
export function Field({ label, ...input }: { label: string } & ComponentProps<"input">): ReactNode {
  return (
    <label>
      {label}
      <input type="number" min={0} required {...input} />
    </label>
  );
}
