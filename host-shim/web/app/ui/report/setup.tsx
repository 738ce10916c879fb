/** What a history is played on, and under which policies. */
import type { ReactNode } from "react";
import type { Progress } from "../../load.ts";
import type { Cluster, NamedFile, Policy } from "../../report/played.ts";
import { FileButton } from "../file-button.tsx";
import { count } from "../format.ts";
import { Field, numberIn, SizeFields, Switch, sizeIn } from "../tools/fields.tsx";
import { FormDialog } from "../tools/form-dialog.tsx";

export const USUAL_CLUSTER = { nodes: 16, size: { cpu: 128, memoryGi: 1024, gpus: 8 } };

function named([file]: readonly File[]): NamedFile | undefined {
  return file && { name: file.name, content: file };
}

function describe(cluster: Cluster): string {
  if (cluster === "recorded") return "The recording's own nodes";
  if ("content" in cluster) return `The nodes of ${cluster.name}`;
  const nodes = `${count(cluster.nodes, "node")} of ${count(cluster.size.gpus, "GPU")}`;
  return cluster === USUAL_CLUSTER ? `${nodes} are assumed` : nodes;
}

interface ClusterProps {
  cluster: Cluster;
  onChange(cluster: Cluster): void;
  onBack?(): void;
}

export function ClusterCard({ cluster, onChange, onBack }: ClusterProps): ReactNode {
  const { nodes, size } =
    typeof cluster === "object" && "size" in cluster ? cluster : USUAL_CLUSTER;
  return (
    <section className={cluster === USUAL_CLUSTER ? "banner warn" : "banner"} aria-label="Cluster">
      <p className="summary">
        <strong>Cluster</strong> {describe(cluster)}
      </p>
      <div className="tools">
        <FormDialog
          title="Set nodes"
          hint="The jobs are played on nodes that are all alike."
          action="Play"
          onSubmit={(values) =>
            onChange({ nodes: numberIn(values, "nodes"), size: sizeIn(values) })
          }
        >
          <Field label="Nodes" name="nodes" min={1} max={50_000} defaultValue={nodes} />
          <SizeFields {...size} />
        </FormDialog>
        <FileButton label="Nodes file…" onFiles={(files) => onChange(named(files) ?? cluster)} />
        {onBack && (
          <button type="button" onClick={onBack}>
            Back
          </button>
        )}
      </div>
    </section>
  );
}

interface PolicyProps {
  name: string;
  policy: Policy;
  progress?: Progress;
  onChange(policy: Policy): void;
}

export function PolicyCard({ name, policy, progress, onChange }: PolicyProps): ReactNode {
  const { planning, preemption, settings } = policy;
  return (
    <section className="banner" aria-label={name}>
      <p className="summary">
        <strong>{name}</strong>{" "}
        {progress && <progress aria-label={`${name}: playing`} value={progress.share} />}{" "}
        <span className="muted">{progress?.doing ?? settings?.name}</span>
      </p>
      <div className="tools">
        <Switch
          label="Planning"
          hint="The queue, reservations and backfill"
          on={planning}
          onChange={(on) => onChange({ ...policy, planning: on })}
        />
        <Switch
          label="Preemption"
          hint="Evicts lower priorities, and queues that borrow"
          on={preemption}
          onChange={(on) => onChange({ ...policy, preemption: on })}
        />
        {settings ? (
          <button type="button" onClick={() => onChange({ planning, preemption })}>
            Drop settings
          </button>
        ) : (
          <FileButton
            label="Settings file…"
            onFiles={(files) => onChange({ ...policy, settings: named(files) })}
          />
        )}
      </div>
    </section>
  );
}
