import type { ReactNode } from "react";
import { faultInLabel, faultInName, freeName, namesInUse } from "../../scenario/naming.ts";
import { levelsToOffer } from "../../scenario/topology.ts";
import { Field, OptionalField, SizeFields, sizeIn, textIn } from "./fields.tsx";
import { type Faults, FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

export function NodeForm({ editor, at, onOpen }: ToolProps): ReactNode {
  const inUse = namesInUse(editor.scenario.nodeNames, editor.changes.additions, "node");
  const levels = levelsToOffer(editor.scenario.levels);
  const labelsIn = (values: FormData): [string, string][] =>
    levels
      .map(({ label }): [string, string] => [label, textIn(values, label)])
      .filter(([, value]) => value);
  const check = (values: FormData): Faults => ({
    name: faultInName(textIn(values, "name"), inUse),
    ...Object.fromEntries(labelsIn(values).map(([label, value]) => [label, faultInLabel(value)])),
  });
  const add = (values: FormData): void => {
    const labels = Object.fromEntries(labelsIn(values));
    editor.edit({ type: "node", at, name: textIn(values, "name"), size: sizeIn(values), labels });
  };
  return (
    <FormDialog
      title="Add node"
      hint="It joins at the current time."
      action="Add"
      onOpen={onOpen}
      check={check}
      onSubmit={add}
    >
      <Field label="Name" name="name" type="text" defaultValue={freeName("added", inUse)} />
      <SizeFields cpu={64} memoryGi={512} gpus={8} />
      {levels.map(({ label, word }) => (
        <OptionalField
          key={label}
          label={`In the ${word}`}
          name={label}
          title={label}
          type="text"
          placeholder="none"
        />
      ))}
    </FormDialog>
  );
}
