import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import type { Size } from "../../scenario/additions.ts";
import type { Faults } from "./form-dialog.tsx";

export const FaultsContext = createContext<Faults>({});

type FieldProps = { label: string; name: string } & ComponentProps<"input">;

/** A required number, unless the properties say otherwise. What is wrong with it stands below. */
export function Field({ label, ...input }: FieldProps): ReactNode {
  const fault = use(FaultsContext)[input.name];
  const id = useId();
  return (
    <div className="field">
      <label>
        {label}
        <input
          type="number"
          min={0}
          required
          aria-invalid={Boolean(fault)}
          aria-describedby={fault && id}
          {...input}
        />
      </label>
      {fault && (
        <p id={id} className="fault" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

export function OptionalField(props: FieldProps): ReactNode {
  return <Field required={false} {...props} />;
}

type ChoiceProps = { label: string; name: string; options: [value: string, text: string][] };

export function Choice({ label, name, options }: ChoiceProps): ReactNode {
  const id = useId();
  return (
    <div className="choice">
      <label htmlFor={id}>{label}</label>
      <select id={id} name={name}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function SizeFields({ cpu, memoryGi, gpus }: Size): ReactNode {
  return (
    <>
      <Field label="CPUs" name="cpu" step="any" max={1e6} defaultValue={cpu} />
      <Field label="Memory (GiB)" name="memoryGi" step="any" max={1e6} defaultValue={memoryGi} />
      <Field label="GPUs" name="gpus" max={1e6} defaultValue={gpus} />
    </>
  );
}

export function textIn(values: FormData, field: string): string {
  return String(values.get(field) ?? "").trim();
}

export function numberIn(values: FormData, field: string): number {
  return Number(values.get(field));
}

export function sizeIn(values: FormData): Size {
  const amount = (field: keyof Size): number => numberIn(values, field);
  return { cpu: amount("cpu"), memoryGi: amount("memoryGi"), gpus: amount("gpus") };
}

export function Switch(props: {
  label: string;
  hint: string;
  on: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  return (
    <label className="switch" title={props.hint}>
      <input
        type="checkbox"
        checked={props.on}
        onChange={({ target }) => props.onChange(target.checked)}
      />
      {props.label}
    </label>
  );
}
