import type { ReactNode } from "react";
import { numberIn, OptionalField } from "./fields.tsx";
import { type Faults, FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

/** An empty field goes back to the module's default. */
function settingsIn(values: FormData): { gangTimeoutMs: number | null; qps: number | null } {
  return {
    gangTimeoutMs: 1000 * numberIn(values, "gangTimeoutMs") || null,
    qps: numberIn(values, "qps") || null,
  };
}

export function SettingsForm({ editor, session, onOpen }: ToolProps): ReactNode {
  const { gangTimeoutMs, qps } = editor.settings;
  const check = async (values: FormData): Promise<Faults> => {
    const faults: Faults = {};
    for (const [name, value] of Object.entries(settingsIn(values))) {
      faults[name] = (await session.objectionTo({ [name]: value }))?.message;
    }
    return faults;
  };
  return (
    <FormDialog
      title="Settings"
      hint="They hold for the whole scenario."
      action="Apply"
      onOpen={onOpen}
      check={check}
      onSubmit={(values) => editor.edit({ type: "settings", settings: settingsIn(values) })}
    >
      <OptionalField
        label="Gang timeout (s)"
        name="gangTimeoutMs"
        min={1}
        placeholder="default"
        defaultValue={gangTimeoutMs ? gangTimeoutMs / 1000 : ""}
      />
      <OptionalField
        label="QPS"
        name="qps"
        min={0.001}
        step="any"
        placeholder="default"
        defaultValue={qps ?? ""}
      />
    </FormDialog>
  );
}
