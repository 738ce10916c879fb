# Made from chart/ by `make manifests`. Change it there.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: muster
  namespace: "muster-system"
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: muster }
  template:
    metadata:
      labels: { app.kubernetes.io/name: muster }
      annotations:
        kubectl.kubernetes.io/default-container: muster
    spec:
      serviceAccountName: muster
      priorityClassName: muster
      terminationGracePeriodSeconds: 45 # Muster drains for up to 20 s, after the scheduler stops.
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      nodeSelector:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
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

      # A sidecar, so that the scheduler cannot take the lease before Muster has listed the cluster.
      initContainers:
        - name: muster
          restartPolicy: Always
          image: muster
          args:
            - run
            - --listen=127.0.0.1:8484
            - --metrics-listen=[$(POD_IP)]:8485
            - --lease=$(POD_NAMESPACE)/muster
            - --settings=/etc/muster/settings.yaml
            - --metrics-server
            - --qps=2000
            - --burst=4000
          env:
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: POD_NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
          ports: [{ name: metrics, containerPort: 8485 }]
          # The whole folder: a file that is mounted by subPath never changes.
          volumeMounts:
            - { name: settings, mountPath: /etc/muster, readOnly: true }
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
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

      containers:
        - name: kube-scheduler
          image: "registry.k8s.io/kube-scheduler:v1.34.3"
          command: [kube-scheduler]
          args:
            - --config=/etc/muster/scheduler-config.yaml
            - --leader-elect-resource-namespace=$(POD_NAMESPACE)
            - --bind-address=$(POD_IP)
            - --authentication-skip-lookup=true # It would need a role in kube-system.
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
          resources:
            limits:
              memory: 4Gi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
