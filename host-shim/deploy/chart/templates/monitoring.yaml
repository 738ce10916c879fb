{{- with .Values.monitoring }}
{{- if .podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: muster
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ toJson .labels }}
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: muster }
  podMetricsEndpoints:
    - { port: metrics, path: /metrics }
{{- end }}
{{- if .alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: muster
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ toJson .labels }}
spec:
  {{- $.Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: muster-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ toJson .dashboardLabels }}
data:
  muster.json: |
    {{- $.Files.Get "dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
