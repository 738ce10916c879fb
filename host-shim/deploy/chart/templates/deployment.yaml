{{- include "muster.checkArguments" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: muster
  namespace: {{ .Release.Namespace | quote }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels: { app.kubernetes.io/name: muster }
  template:
    metadata:
      labels: { app.kubernetes.io/name: muster }
      annotations:
        kubectl.kubernetes.io/default-container: muster
        checksum/scheduler-config: {{ include (print .Template.BasePath "/scheduler-config.yaml") . | sha256sum | quote }}
    spec:
      serviceAccountName: muster
      priorityClassName: muster
      terminationGracePeriodSeconds: 45 # Muster drains for up to 20 s, after the scheduler stops.
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: muster }
      volumes:
        - name: config
          configMap: { name: muster-scheduler }
        - name: settings
          configMap: { name: muster-settings }
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}

      # A sidecar, so that the scheduler cannot take the lease before Muster has listed the cluster.
      initContainers:
        - name: muster
          restartPolicy: Always
          image: {{ include "muster.image" . | quote }}
          args:
            - run
            - --listen=127.0.0.1:8484
            - --metrics-listen=[$(POD_IP)]:8485
            - --lease=$(POD_NAMESPACE)/muster
            - --settings=/etc/muster/settings.yaml
            {{- if .Values.muster.metricsServer }}
            - --metrics-server
            {{- end }}
            - --qps={{ int .Values.muster.qps }}
            - --burst={{ int .Values.muster.burst }}
            {{- if .Values.muster.publishLoad }}
            - --publish-load
            {{- end }}
            {{- if .Values.directBind }}
            - --direct-bind
            {{- end }}
            {{- if .Values.preemption }}
            - --preemption
            {{- end }}
            {{- with .Values.muster.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          env:
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: POD_NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
          ports: [{ name: metrics, containerPort: 8485 }]
          # The whole folder: a file that is mounted by subPath never changes.
          volumeMounts:
            - { name: settings, mountPath: /etc/muster, readOnly: true }
            {{- with .Values.muster.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          startupProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 15 # Above the 10 s that one call into the module may take.
            periodSeconds: 20
          resources: {{- toYaml .Values.muster.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

      containers:
        - name: kube-scheduler
          image: "{{ .Values.scheduler.image.repository }}:{{ include "muster.schedulerTag" . }}"
          command: [kube-scheduler]
          args:
            - --config=/etc/muster/scheduler-config.yaml
            - --leader-elect-resource-namespace=$(POD_NAMESPACE)
            - --bind-address=$(POD_IP)
            - --authentication-skip-lookup=true # It would need a role in kube-system.
            {{- with .Values.scheduler.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          env:
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: POD_NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
          ports: [{ name: scheduler, containerPort: 10259 }]
          volumeMounts: [{ name: config, mountPath: /etc/muster, readOnly: true }]
          readinessProbe:
            httpGet: { path: /readyz, port: scheduler, scheme: HTTPS }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /livez, port: scheduler, scheme: HTTPS }
            initialDelaySeconds: 15
            timeoutSeconds: 15
            periodSeconds: 20
          resources: {{- toYaml .Values.scheduler.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
