import type { ReactNode } from "react";
import { faultInName, freeName, namesInUse } from "../../scenario/naming.ts";
import { Field, numberIn, SizeFields, sizeIn, textIn } from "./fields.tsx";
import { FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

export function GangForm({ editor, at, onOpen }: ToolProps): ReactNode {
  const inUse = namesInUse(editor.scenario.jobNames, editor.changes.additions, "gang");
  const add = (values: FormData): void =>
    editor.edit({
      type: "gang",
      at,
      name: textIn(values, "name"),
      members: numberIn(values, "members"),
      size: sizeIn(values),
    });
  return (
    <FormDialog
      title="Add gang"
      hint="It arrives at the current time. The sizes are those of one pod."
      action="Add"
      onOpen={onOpen}
      check={(values) => ({ name: faultInName(textIn(values, "name"), inUse) })}
      onSubmit={add}
    >
      <Field label="Name" name="name" type="text" defaultValue={freeName("gang", inUse)} />
      <Field label="Pods" name="members" min={1} max={100_000} defaultValue={2} />
      <SizeFields cpu={1} memoryGi={2} gpus={1} />
    </FormDialog>
  );
}
