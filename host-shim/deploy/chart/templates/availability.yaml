# What keeps one replica running, and leading, in a busy cluster.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: muster
  namespace: {{ .Release.Namespace | quote }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: muster }
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: muster
value: 1000000000 # The highest that is not reserved for the system.
description: For Muster's own pods, so that no workload preempts its scheduler.
---
# The API server gives this priority to kube-system's accounts only. Without it, renewing the lease
# would queue behind a large gang's bindings.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: muster-election
spec:
  priorityLevelConfiguration: { name: leader-election }
  matchingPrecedence: 200
  distinguisherMethod: { type: ByUser }
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: { namespace: {{ .Release.Namespace | quote }}, name: muster }
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          namespaces: [{{ .Release.Namespace | quote }}]
          verbs: [get, create, update]
