import { type ReactNode, useId } from "react";
import { namesInUse } from "../../scenario/naming.ts";
import { Field, textIn } from "./fields.tsx";
import { type Faults, FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

export function DrainForm({ editor, session, at, onOpen }: ToolProps): ReactNode {
  const names = [...namesInUse(editor.scenario.nodeNames, editor.changes.additions, "node")];
  const list = useId();
  const check = async (values: FormData): Promise<Faults> => {
    const name = textIn(values, "name");
    const isAdded = editor.changes.additions.some(
      (one) => one.type === "node" && one.name === name && one.at <= at,
    );
    const exists = isAdded || (await session.hasNode({ at }, name));
    return { name: exists ? undefined : `There is no node ${name} at this time.` };
  };
  return (
    <FormDialog
      title="Drain"
      hint="At the current time the node is cordoned, and its pods are evicted."
      action="Drain"
      onOpen={onOpen}
      check={check}
      onSubmit={(values) => editor.edit({ type: "drain", at, name: textIn(values, "name") })}
    >
      <Field label="Node" name="name" type="text" list={list} placeholder={names[0]} />
      <datalist id={list}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </FormDialog>
  );
}
