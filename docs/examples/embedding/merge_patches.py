"""Queues two status patches for one pod, and prints the one request that they become."""

import json
import sys
from typing import Any

from wasmtime import Func, Instance, Memory, Module, Store

Message = dict[str, Any]


class Muster:
    """One instance of muster.wasm."""

    def __init__(self, path: str) -> None:
        self._store = Store()
        module = Module.from_file(self._store.engine, path)
        self._exports = Instance(self._store, module, []).exports(self._store)
        self._invoke("_initialize")
        if self._invoke("muster_abi_version") >> 16 != 1:
            raise ValueError(f"{path} does not speak ABI 1")

    def send(self, *messages: Message) -> list[Message]:
        memory = self._exports["memory"]
        assert isinstance(memory, Memory)
        text = "\n".join(json.dumps(message) for message in messages).encode()
        address = self._invoke("muster_input", len(text))
        if address == 0:
            raise ValueError("the messages are over the size limit")
        memory.write(self._store, text, address)
        length = self._invoke("muster_call", len(text))
        address = self._invoke("muster_output")
        output = memory.read(self._store, address, address + length)
        return [json.loads(line) for line in output.splitlines()]

    def _invoke(self, name: str, *arguments: int) -> int:
        function = self._exports[name]
        assert isinstance(function, Func)
        result = function(self._store, *arguments)
        # An i32 arrives signed, and an address may be past 2 GiB.
        return result & 0xFFFFFFFF if isinstance(result, int) else 0


def main(path: str) -> None:
    muster = Muster(path)
    now = 1_700_000_000_000  # Unix milliseconds. The module has no clock of its own.
    pod = {"namespace": "ml", "name": "train-0", "uid": "u1"}
    patch = {"type": "pod_status_patch", "pod": pod}
    unschedulable = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}

    for output in muster.send(
        {"op": "clock", "now": now},
        {"op": "enqueue", "id": "first", "call": patch | {"conditions": [unschedulable]}},
        {"op": "enqueue", "id": "second", "call": patch | {"nominatedNodeName": "n1"}},
        {"op": "tick", "now": now},
    ):
        match output["out"]:
            case "finished":
                print(output["id"], output["result"], "by", output["by"])
            case "request":
                print(output["method"], output["path"])
                print(json.dumps(output["body"], separators=(",", ":")))
            case "error":
                sys.exit(output["message"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: merge_patches.py MUSTER_WASM")
    main(sys.argv[1])
