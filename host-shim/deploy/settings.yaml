# Muster's settings. It follows a change with no restart. See docs/queues.md, and docs/commands.md
# for the rest.
queues: []
#  - name: vision
#    namespaces: [vision, "vision-*"]
#    guaranteed: { nvidia.com/gpu: 64 }
#    limit: { nvidia.com/gpu: 128 }
