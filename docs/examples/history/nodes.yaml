kind: List
items:
  - {kind: Node, metadata: {name: gpu-1}, status: {allocatable: {nvidia.com/gpu: 8}}}
  - {kind: Node, metadata: {name: gpu-2}, status: {allocatable: {nvidia.com/gpu: 8}}}
  - {kind: Node, metadata: {name: gpu-3}, status: {allocatable: {nvidia.com/gpu: 8}}}
  - {kind: Node, metadata: {name: gpu-4}, status: {allocatable: {nvidia.com/gpu: 8}}}
