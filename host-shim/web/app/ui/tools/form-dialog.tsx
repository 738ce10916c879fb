import { type ReactNode, useEffect, useRef, useState } from "react";
import { FaultsContext } from "./fields.tsx";

/** What is wrong, by the name of the field. */
export type Faults = Record<string, string | undefined>;

interface Props {
  title: string;
  hint: string;
  action: string;
  onOpen?(): void;
  /** Finds what the fields' own limits do not. */
  check?(values: FormData): Faults | Promise<Faults>;
  onSubmit(values: FormData): void;
  children: ReactNode;
}

function brokenLimits(form: HTMLFormElement): Faults {
  const fields = [...form.querySelectorAll<HTMLInputElement>("input:invalid")];
  return Object.fromEntries(fields.map((field) => [field.name, field.validationMessage]));
}

/** A button that opens a form, which stays open until all its fields are right. */
export function FormDialog(props: Props): ReactNode {
  const { title, hint, action, onOpen, check, onSubmit, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, setOpen] = useState(false);
  const [faults, setFaults] = useState<Faults>({});
  useEffect(() => {
    if (open) dialog.current?.showModal();
  }, [open]);

  const show = (): void => {
    onOpen?.();
    setFaults({});
    setOpen(true);
  };
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const values = new FormData(form);
    const found = form.checkValidity() ? ((await check?.(values)) ?? {}) : brokenLimits(form);
    setFaults(found);
    const wrong = Object.keys(found).find((name) => found[name]);
    if (wrong !== undefined) return (form.elements.namedItem(wrong) as HTMLElement | null)?.focus();
    onSubmit(values);
    dialog.current?.close();
  };
  return (
    <>
      <button type="button" onClick={show}>
        {title}…
      </button>
      {open && (
        <dialog ref={dialog} aria-label={title} onClose={() => setOpen(false)}>
          <form
            noValidate
            onSubmit={(event) => {
              event.preventDefault();
              submit(event.currentTarget);
            }}
          >
            <h2>{title}</h2>
            <p className="muted">{hint}</p>
            <FaultsContext value={faults}>{children}</FaultsContext>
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
