apiVersion: v1
kind: ConfigMap
metadata:
  name: muster-settings
  namespace: {{ .Release.Namespace | quote }}
data:
  settings.yaml: |
    {{- merge (dict "queues" (.Values.queues | default list)) .Values.settings | toYaml | nindent 4 }}
