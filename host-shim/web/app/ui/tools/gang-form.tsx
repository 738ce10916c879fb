import type { ReactNode } from "react";
import { faultInName, freeName, namesInUse } from "../../scenario/naming.ts";
import { namespaceFor } from "../../scenario/queues.ts";
import { levelsToOffer } from "../../scenario/topology.ts";
import { MINUTE } from "../clock.ts";
import { Choice, Field, numberIn, OptionalField, SizeFields, sizeIn, textIn } from "./fields.tsx";
import { FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

/** The range of a PriorityClass. */
const PRIORITIES = { min: -(2 ** 31), max: 1e9 };

function topologyOptions(levels: readonly string[]): [string, string][] {
  return levelsToOffer(levels).flatMap(({ label, word }): [string, string][] => [
    [`require ${label}`, `One ${word}`],
    [`prefer ${label}`, `One ${word}, if it can`],
  ]);
}

export function GangForm({ editor, at, onOpen }: ToolProps): ReactNode {
  const inUse = namesInUse(editor.scenario.jobNames, editor.changes.additions, "gang");
  const queues = editor.settings.queues ?? [];
  const add = (values: FormData): void => {
    const queue = queues.find(({ name }) => name === textIn(values, "queue"));
    const [rule, label] = textIn(values, "topology").split(" ");
    editor.edit({
      type: "gang",
      at,
      name: textIn(values, "name"),
      members: numberIn(values, "members"),
      size: sizeIn(values),
      priority: numberIn(values, "priority") || undefined,
      queue: queue && { name: queue.name, namespace: namespaceFor(queue) },
      runTime: Math.round(numberIn(values, "runTime") * MINUTE) || undefined,
      topology: label ? { rule: rule === "require" ? "require" : "prefer", label } : undefined,
    });
  };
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
      <OptionalField
        label="Run time (min)"
        name="runTime"
        min={0.1}
        max={100_000}
        step="any"
        placeholder="no end"
      />
      <Field label="Priority" name="priority" {...PRIORITIES} defaultValue={0} />
      <Choice
        label="Queue"
        name="queue"
        options={[["", "None"], ...queues.map(({ name }): [string, string] => [name, name])]}
      />
      <Choice
        label="Topology"
        name="topology"
        options={[["", "Anywhere"], ...topologyOptions(editor.scenario.levels)]}
      />
    </FormDialog>
  );
}
