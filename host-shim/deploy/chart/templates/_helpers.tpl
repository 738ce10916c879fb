{{- define "muster.image" -}}
{{ required "set image.repository to where you pushed the image of `make image`" .Values.image.repository }}
{{- ":" }}{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Without what a provider adds to the server's version, as in v1.34.3-eks-1. */}}
{{- define "muster.schedulerTag" -}}
{{ .Values.scheduler.image.tag | default (regexFind `^v\d+\.\d+\.\d+` .Capabilities.KubeVersion.Version) }}
{{- end }}

{{/* Fails on an argument that the rest of the chart would be at odds with. */}}
{{- define "muster.checkArguments" -}}
{{- $values := dict "--preemption" "preemption" "--direct-bind" "directBind" "--publish-load" "muster.publishLoad" "--gang-timeout" "settings.gangTimeoutMs" "--settings" "settings" }}
{{- range .Values.muster.extraArgs }}
  {{- $flag := first (splitList "=" .) }}
  {{- if hasKey $values $flag }}
    {{- fail (printf "muster.extraArgs: set the value %s in place of %s" (get $values $flag) $flag) }}
  {{- end }}
  {{- if and (eq $flag "--load-watcher") $.Values.muster.metricsServer }}
    {{- fail "muster.extraArgs: --load-watcher needs muster.metricsServer=false" }}
  {{- end }}
{{- end }}
{{- if regexMatch `(GenericWorkload|AllAlpha|AllBeta) *= *[tT1]` (join " " .Values.scheduler.extraArgs) }}
  {{- fail "scheduler.extraArgs: GenericWorkload must stay off in this scheduler, because Muster places the pod groups. Turn it on in the API server only" }}
{{- end }}
{{- end }}
