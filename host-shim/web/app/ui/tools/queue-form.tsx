import { type ReactNode, useId, useState } from "react";
import { faultInName, freeName } from "../../scenario/naming.ts";
import { GPU, withQuota } from "../../scenario/queues.ts";
import type { Settings } from "../../scenario/settings.ts";
import { Field, OptionalField, textIn } from "./fields.tsx";
import { type Faults, FormDialog } from "./form-dialog.tsx";
import type { ToolProps } from "./scenario-tools.tsx";

type Queues = NonNullable<Settings["queues"]>;

/** The name of a queue that exists brings up its figures. */
function QueueFields({ queues }: { queues: Queues }): ReactNode {
  const names = queues.map((queue) => queue.name);
  const [name, setName] = useState(() => freeName("team", new Set(names)));
  const known = queues.find((queue) => queue.name === name);
  const list = useId();
  return (
    <>
      <Field
        label="Name"
        name="name"
        type="text"
        list={list}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <datalist id={list}>
        {names.map((one) => (
          <option key={one} value={one} />
        ))}
      </datalist>
      {(["guaranteed", "limit"] as const).map((field) => (
        <OptionalField
          key={`${field} ${known?.name}`}
          label={field === "limit" ? "Limit (GPUs)" : "Guaranteed (GPUs)"}
          name={field}
          placeholder="none"
          defaultValue={known?.[field]?.[GPU] ?? ""}
        />
      ))}
    </>
  );
}

export function QueueForm({ editor, session, onOpen }: ToolProps): ReactNode {
  const queues = editor.settings.queues ?? [];
  const queuesAfter = (values: FormData): Queues =>
    withQuota(queues, {
      name: textIn(values, "name"),
      guaranteed: textIn(values, "guaranteed"),
      limit: textIn(values, "limit"),
    });
  const check = async (values: FormData): Promise<Faults> => {
    const name = faultInName(textIn(values, "name"));
    if (name) return { name };
    return { limit: (await session.objectionTo({ queues: queuesAfter(values) }))?.message };
  };
  const known =
    queues.length > 0 ? ` There are: ${queues.map(({ name }) => name).join(", ")}.` : "";
  return (
    <FormDialog
      title="Queue"
      hint={`Changes a team's queue for the whole scenario, or adds one for the namespace of that name.${known}`}
      action="Apply"
      onOpen={onOpen}
      check={check}
      onSubmit={(values) =>
        editor.edit({ type: "settings", settings: { queues: queuesAfter(values) } })
      }
    >
      <QueueFields queues={queues} />
    </FormDialog>
  );
}
