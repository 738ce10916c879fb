import type { Remote } from "comlink";
import type { ReactNode } from "react";
import type { Millis } from "../../../binding/index.ts";
import type { Editor } from "../../hooks/use-editor.ts";
import type { Playback } from "../../hooks/use-playback.ts";
import type { Session } from "../../session.ts";
import { save } from "../save.ts";
import { DrainForm } from "./drain-form.tsx";
import { Switch } from "./fields.tsx";
import { GangForm } from "./gang-form.tsx";
import { NodeForm } from "./node-form.tsx";
import { QueueForm } from "./queue-form.tsx";
import { SettingsForm } from "./settings-form.tsx";

export interface ToolProps {
  editor: Editor;
  session: Remote<Session>;
  at: Millis;
  onOpen(): void;
}

const SWITCHES = [
  ["gangs", "Gangs", "Off hands the pods to the default scheduler, which places them one by one"],
  ["planning", "Planning", "Off makes a gang hold what it finds until its deadline"],
  ["preemption", "Preemption", "On lets a job evict lower priorities, and queues that borrow"],
] as const;

type Props = Pick<ToolProps, "editor" | "session"> & { playback: Playback };

export function ScenarioTools({ editor, session, playback }: Props): ReactNode {
  const tool = { editor, session, at: Math.round(playback.cursor.at), onOpen: playback.pause };
  return (
    <div className="tools">
      <GangForm {...tool} />
      <NodeForm {...tool} />
      <DrainForm {...tool} />
      <QueueForm {...tool} />
      <SettingsForm {...tool} />
      {SWITCHES.map(([name, label, hint]) => (
        <Switch
          key={name}
          label={label}
          hint={hint}
          on={editor.settings[name]}
          onChange={(on) => editor.edit({ type: "settings", settings: { [name]: on } })}
        />
      ))}
      <button
        type="button"
        disabled={editor.isPending}
        onClick={async () => save(await session.exported(), "scenario.yaml")}
      >
        Export
      </button>
    </div>
  );
}
