# Turns preemption on, and lets Muster's account delete any pod. See docs/queues.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: ClusterRole, name: muster }
    patch: |
      - { op: add, path: /rules/-, value: { apiGroups: [""], resources: [pods], verbs: [delete] } }
  - target: { kind: Deployment, name: muster }
    patch: |
      - { op: add, path: /spec/template/spec/initContainers/0/args/-, value: --preemption }
