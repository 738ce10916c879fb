import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { inRepository } from "../support.ts";

const KUBECTL = inRepository(".tools/cluster/bin/kubectl");

/** A real etcd and kube-apiserver on loopback, and the real kubectl. */
export class ControlPlane {
  readonly #folder = mkdtempSync(join(tmpdir(), "muster-test-"));
  readonly kubeconfig = join(this.#folder, "kubeconfig");
  readonly #flags = [`--kubeconfig=${this.kubeconfig}`, `--cache-dir=${this.#folder}/cache`];
  readonly #children: ChildProcess[] = [];

  async start(): Promise<void> {
    this.#spawn(inRepository("scripts/control-plane.sh"), [this.#folder]);
    await expect.poll(() => existsSync(this.kubeconfig), { timeout: 180_000 }).toBe(true);
  }

  async stop(): Promise<void> {
    for (const child of this.#children.reverse()) {
      if (child.kill()) await once(child, "exit");
    }
    rmSync(this.#folder, { recursive: true });
  }

  kubectl(command: string, input = ""): string {
    const words = [...this.#flags, ...command.split(" ")];
    const env = { ...process.env, KUBECTL_KYAML: "true" };
    return execFileSync(KUBECTL, words, { input, env, encoding: "utf8" });
  }

  /** Leaves kubectl running. The result gives what it has printed so far. */
  watch(command: string): () => string {
    let text = "";
    const { stdout } = this.#spawn(KUBECTL, [...this.#flags, ...command.split(" ")]);
    stdout?.setEncoding("utf8").on("data", (more) => {
      text += more;
    });
    return () => text;
  }

  /** Writes a file beside the kubeconfig, and returns its path. */
  write(name: string, content: string | Buffer): string {
    writeFileSync(join(this.#folder, name), content);
    return join(this.#folder, name);
  }

  #spawn(program: string, words: string[]): ChildProcess {
    const child = spawn(program, words, { stdio: ["ignore", "pipe", "inherit"] });
    this.#children.push(child);
    return child;
  }
}
