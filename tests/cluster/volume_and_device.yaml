# Pods for which the scheduler itself must write: it allocates a device, and picks volumes.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: gpu }
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: n1 }
spec:
  driver: gpu.example.com
  nodeName: n1
  pool: { name: n1, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: gpu-0 }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: gpu, namespace: ml }
spec:
  devices: { requests: [{ name: gpu, exactly: { deviceClassName: gpu } }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: late }
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  storageClassName: late
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  hostPath: { path: /data }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: existing, namespace: ml }
spec:
  storageClassName: late
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: provisioned, namespace: ml }
spec:
  storageClassName: late
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 2Gi } }
---
apiVersion: v1
kind: Pod
metadata: { name: device-user, namespace: ml, labels: { uses: device } }
spec:
  schedulerName: muster
  resourceClaims: [{ name: gpu, resourceClaimName: gpu }]
  containers: [{ name: main, image: trainer, resources: { claims: [{ name: gpu }] } }]
---
apiVersion: v1
kind: Pod
metadata: { name: volume-user, namespace: ml, labels: { uses: volumes } }
spec:
  schedulerName: muster
  volumes:
    - { name: existing, persistentVolumeClaim: { claimName: existing } }
    - { name: provisioned, persistentVolumeClaim: { claimName: provisioned } }
  containers: [{ name: main, image: trainer }]
