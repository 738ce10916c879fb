# Two nodes of 8 GPUs. No machine stands behind them, so pods are placed but never run.
apiVersion: v1
kind: Node
metadata: { name: gpu-1 }
status: { capacity: { cpu: "64", memory: 512Gi, pods: "110", nvidia.com/gpu: "8" } }
---
apiVersion: v1
kind: Node
metadata: { name: gpu-2 }
status: { capacity: { cpu: "64", memory: 512Gi, pods: "110", nvidia.com/gpu: "8" } }
