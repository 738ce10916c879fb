import { type ReactNode, useState } from "react";
import type { Config, Millis } from "../../binding/index.ts";
import type { Opened, Source } from "../hooks/use-opened.ts";
import type { Edit, Settings, Size } from "../scenario/edits.ts";
import { Field, FormDialog } from "./form-dialog.tsx";

interface Props {
  opened: Opened;
  settings: Settings;
  at: Millis;
  onOpen(source: Source): void;
}

function SizeFields({ name, cpu, memoryGi, gpus }: Size & { name: string }): ReactNode {
  return (
    <>
      <Field label="Name" name="name" type="text" defaultValue={name} />
      <Field label="CPUs" name="cpu" step="any" defaultValue={cpu} />
      <Field label="Memory (GiB)" name="memoryGi" step="any" defaultValue={memoryGi} />
      <Field label="GPUs" name="gpus" defaultValue={gpus} />
    </>
  );
}

function objectIn(values: FormData): { name: string; size: Size } {
  const amount = (field: keyof Size): number => Number(values.get(field));
  const size = { cpu: amount("cpu"), memoryGi: amount("memoryGi"), gpus: amount("gpus") };
  return { name: String(values.get("name")), size };
}

/** An empty field goes back to the module's default. */
function configIn(values: FormData): Config {
  return {
    gangTimeoutMs: 1000 * Number(values.get("timeout")) || undefined,
    qps: Number(values.get("qps")) || undefined,
  };
}

function save(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function ScenarioTools({ opened, settings, at, onOpen }: Props): ReactNode {
  const { session, source } = opened;
  const [serial, setSerial] = useState(1);
  const change = (edit: Edit): void => {
    setSerial(serial + 1);
    onOpen({ origin: "edit", name: source.name, read: () => session.edited(edit) });
  };
  const timeout = settings.gangTimeoutMs && settings.gangTimeoutMs / 1000;

  return (
    <div className="tools">
      <FormDialog
        title="Add node"
        hint="It joins at the current time."
        action="Add"
        onSubmit={(values) => change({ type: "addNode", at, ...objectIn(values) })}
      >
        <SizeFields name={`added-${serial}`} cpu={16} memoryGi={64} gpus={2} />
      </FormDialog>
      <FormDialog
        title="Add gang"
        hint="It arrives at the current time. The sizes are those of one pod."
        action="Add"
        onSubmit={(values) =>
          change({
            type: "addGang",
            at,
            members: Number(values.get("members")),
            ...objectIn(values),
          })
        }
      >
        <SizeFields name={`gang-${serial}`} cpu={1} memoryGi={2} gpus={1} />
        <Field label="Pods" name="members" min={1} defaultValue={2} />
      </FormDialog>
      <FormDialog
        title="Settings"
        hint="They hold for the whole scenario."
        action="Apply"
        onSubmit={(values) => change({ type: "configure", config: configIn(values) })}
      >
        <Field
          label="Gang timeout (s)"
          name="timeout"
          min={1}
          required={false}
          placeholder="default"
          defaultValue={timeout}
        />
        <Field
          label="QPS"
          name="qps"
          min={0.001}
          step="any"
          required={false}
          placeholder="default"
          defaultValue={settings.qps}
        />
      </FormDialog>
      <label className="switch" title="Off hands the pods to the default scheduler">
        <input
          type="checkbox"
          checked={settings.gangs}
          onChange={({ target }) => change({ type: "setGangs", on: target.checked })}
        />
        Gangs
      </label>
      <button type="button" onClick={async () => save(await session.exported(), "scenario.yaml")}>
        Export
      </button>
    </div>
  );
}
