# A second scheduler, named muster. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: muster-system
resources:
  - namespace.yaml
  - rbac.yaml
  - deployment.yaml
  - availability.yaml
configMapGenerator:
  - name: muster-scheduler
    files: [scheduler-config.yaml]
  - name: muster-settings
    files: [settings.yaml]
    options: { disableNameSuffixHash: true } # A new name would restart the pods.
