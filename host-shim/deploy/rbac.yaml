# Made from chart/ by `make manifests`. Change it there.
# One account for both containers. Unlike system:kube-scheduler it cannot delete pods, unless
# preemption is on.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: muster
  namespace: "muster-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster
rules:
  # Both containers. Muster reads the disruption budgets only with preemption.
  - { apiGroups: [""], resources: [nodes, pods], verbs: [get, list, watch] }
  - { apiGroups: [""], resources: [pods/status], verbs: [patch] }
  - { apiGroups: [events.k8s.io, ""], resources: [events], verbs: [create, patch] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch] }

  # Muster: bindings, group objects and node load.
  - { apiGroups: [""], resources: [pods/binding], verbs: [create] }
  - apiGroups:
      - scheduling.k8s.io
      - scheduling.run.ai
      - scheduling.sigs.k8s.io
      - scheduling.volcano.sh
      - scheduling.x-k8s.io
    resources: [podgroups]
    verbs: [list, watch]
  - { apiGroups: [kueue.x-k8s.io, scheduling.k8s.io], resources: [workloads], verbs: [list, watch] }
  - { apiGroups: [batch], resources: [jobs], verbs: [list, watch] }
  - { apiGroups: [metrics.k8s.io], resources: [nodes], verbs: [list] }

  # kube-scheduler: what affinity and spreading depend on.
  - apiGroups: [""]
    resources: [namespaces, replicationcontrollers, services]
    verbs: [get, list, watch]
  - { apiGroups: [apps], resources: [replicasets, statefulsets], verbs: [get, list, watch] }

  # kube-scheduler: volumes that wait for their first pod. Muster only lists and watches the first
  # two, to plan members where their volumes are.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, persistentvolumes]
    verbs: [get, list, watch, patch, update]
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments]
    verbs: [get, list, watch]

  # kube-scheduler: dynamic resource allocation. It makes a claim for a pod that asks for a device
  # as an extended resource, with that pod as its owner. Muster lists and watches the claims, and
  # patches their status to free the devices of members that it lets go.
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, devicetaintrules, resourceslices]
    verbs: [get, list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [get, list, watch, create, delete, patch, update]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims/binding, resourceclaims/status]
    verbs: [patch, update]
  - { apiGroups: [""], resources: [pods/finalizers], verbs: [update] }

  # kube-scheduler: checking who asks for its metrics. Neither request stores anything.
  - { apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create] }
  - { apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: muster
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: muster }
subjects:
  - { kind: ServiceAccount, name: muster, namespace: "muster-system" }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: muster-election
  namespace: "muster-system"
rules:
  # kube-scheduler holds the lease, and Muster watches it.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [muster]
    verbs: [get, list, watch, update]
  # A rule for `create` cannot name its object.
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: muster-election
  namespace: "muster-system"
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: muster-election }
subjects:
  - { kind: ServiceAccount, name: muster, namespace: "muster-system" }
