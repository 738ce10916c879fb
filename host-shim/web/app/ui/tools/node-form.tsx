import type { ReactNode } from "react";
import { faultInName, freeName, namesInUse } from "../../scenario/naming.ts";
import { Field, SizeFields, sizeIn, textIn } from "./fields.tsx";
import { FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

export function NodeForm({ editor, at, onOpen }: ToolProps): ReactNode {
  const inUse = namesInUse(editor.scenario.nodeNames, editor.changes.additions, "node");
  return (
    <FormDialog
      title="Add node"
      hint="It joins at the current time."
      action="Add"
      onOpen={onOpen}
      check={(values) => ({ name: faultInName(textIn(values, "name"), inUse) })}
      onSubmit={(values) =>
        editor.edit({ type: "node", at, name: textIn(values, "name"), size: sizeIn(values) })
      }
    >
      <Field label="Name" name="name" type="text" defaultValue={freeName("added", inUse)} />
      <SizeFields cpu={16} memoryGi={64} gpus={2} />
    </FormDialog>
  );
}
