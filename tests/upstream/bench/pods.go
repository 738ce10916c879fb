package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	nodes     = 5000
	groupSize = 16
)

var (
	shapes  = []string{"pending", "running", "containers", "annotations"}
	started = metav1.NewTime(time.Unix(1_700_000_000, 0).UTC())
	managed = map[string][]metav1.ManagedFieldsEntry{} // By shape.
)

// makePod returns a Job's pod as an API server holds it. The shape "mix" takes the others by turns.
func makePod(shape string, number int) *v1.Pod {
	if shape == "mix" {
		shape = shapes[number%len(shapes)]
	}
	pod := submitted(number)
	switch shape {
	case "pending":
		pod.Status = v1.PodStatus{Phase: v1.PodPending, QOSClass: v1.PodQOSBurstable,
			Conditions: []v1.PodCondition{{Type: v1.PodScheduled, Status: v1.ConditionFalse,
				Reason: v1.PodReasonUnschedulable, LastTransitionTime: started,
				Message: "0/5000 nodes are available: 5000 Insufficient cpu."}}}
	case "running":
		run(pod, number)
	case "containers":
		for i := range 7 {
			pod.Spec.Containers = append(pod.Spec.Containers, container(fmt.Sprint("sidecar-", i)))
		}
		run(pod, number)
	case "annotations":
		pod.Annotations[v1.LastAppliedConfigAnnotation] = string(encode(pod)) + "\n"
		pod.Annotations["example.com/settings"] = strings.Repeat("learning_rate: 0.001\n", 400)
		run(pod, number)
	default:
		log.Fatalf("unknown shape %q", shape)
	}
	if managed[shape] == nil {
		managed[shape] = []metav1.ManagedFieldsEntry{
			managedBy("kube-controller-manager", map[string]any{"metadata": pod.ObjectMeta, "spec": pod.Spec}),
			managedBy("kubelet", map[string]any{"status": pod.Status}),
		}
	}
	pod.ManagedFields = managed[shape]
	return pod
}

func submitted(number int) *v1.Pod {
	job := fmt.Sprint("train-", number/groupSize)
	tolerate := func(taint string) v1.Toleration {
		return v1.Toleration{Key: taint, Operator: v1.TolerationOpExists, Effect: v1.TaintEffectNoExecute,
			TolerationSeconds: new(int64)}
	}
	yes := true
	name := fmt.Sprintf("%s-%d-%s", job, number%groupSize, digest(number)[:5])
	return &v1.Pod{
		TypeMeta: metav1.TypeMeta{Kind: "Pod", APIVersion: "v1"},
		ObjectMeta: metav1.ObjectMeta{
			Name: name, GenerateName: job + "-", Namespace: fmt.Sprint("team-", number/groupSize%50),
			UID: uid(name), ResourceVersion: fmt.Sprint(1_000_000 + number), Generation: 1,
			CreationTimestamp: started,
			Labels: map[string]string{"app.kubernetes.io/name": "trainer", "job-name": job,
				"batch.kubernetes.io/job-name": job, "batch.kubernetes.io/controller-uid": string(uid(job))},
			Annotations: map[string]string{"prometheus.io/port": "9090", "prometheus.io/scrape": "true"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: job,
				UID: uid(job), Controller: &yes, BlockOwnerDeletion: &yes}},
			Finalizers: []string{"batch.kubernetes.io/job-tracking"},
		},
		Spec: v1.PodSpec{
			Containers: []v1.Container{container("main")},
			Volumes: []v1.Volume{{Name: "data", VolumeSource: v1.VolumeSource{
				PersistentVolumeClaim: &v1.PersistentVolumeClaimVolumeSource{ClaimName: "dataset"}}}},
			RestartPolicy: v1.RestartPolicyNever, DNSPolicy: v1.DNSClusterFirst,
			ServiceAccountName: "default", SchedulerName: "muster", Priority: new(int32),
			SecurityContext: &v1.PodSecurityContext{}, EnableServiceLinks: &yes,
			Tolerations: []v1.Toleration{tolerate(v1.TaintNodeNotReady), tolerate(v1.TaintNodeUnreachable)},
			WorkloadRef: &v1.WorkloadReference{Name: job, PodGroup: "workers"},
		},
	}
}

func container(name string) v1.Container {
	amounts := func(cpu, memory string) v1.ResourceList {
		return v1.ResourceList{"cpu": resource.MustParse(cpu), "memory": resource.MustParse(memory)}
	}
	return v1.Container{
		Name: name, Image: "example.com/ml/" + name + ":2.3.1", ImagePullPolicy: v1.PullIfNotPresent,
		Command: []string{"python", "train.py", "--epochs=90"},
		Ports:   []v1.ContainerPort{{Name: "metrics", ContainerPort: 9090, Protocol: v1.ProtocolTCP}},
		Env: []v1.EnvVar{{Name: "NCCL_DEBUG", Value: "WARN"}, {Name: "POD_IP", ValueFrom: &v1.EnvVarSource{
			FieldRef: &v1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "status.podIP"}}}},
		Resources:    v1.ResourceRequirements{Requests: amounts("500m", "1Gi"), Limits: amounts("1", "2Gi")},
		VolumeMounts: []v1.VolumeMount{{Name: "data", MountPath: "/data"}},
		ReadinessProbe: &v1.Probe{PeriodSeconds: 10, FailureThreshold: 3, ProbeHandler: v1.ProbeHandler{
			HTTPGet: &v1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(9090), Scheme: v1.URISchemeHTTP}}},
		TerminationMessagePath: v1.TerminationMessagePathDefault, TerminationMessagePolicy: v1.TerminationMessageReadFile,
	}
}

func run(pod *v1.Pod, number int) {
	pod.Spec.NodeName = fmt.Sprint("node-", number%nodes)
	address := fmt.Sprintf("10.%d.%d.%d", number>>16, number>>8&255, number&255)
	pod.Status = v1.PodStatus{Phase: v1.PodRunning, QOSClass: v1.PodQOSBurstable, StartTime: &started,
		HostIP: "192.168.0.1", PodIP: address, PodIPs: []v1.PodIP{{IP: address}}}
	for _, kind := range []v1.PodConditionType{v1.PodReadyToStartContainers, v1.PodInitialized,
		v1.PodReady, v1.ContainersReady, v1.PodScheduled} {
		pod.Status.Conditions = append(pod.Status.Conditions, v1.PodCondition{Type: kind,
			ObservedGeneration: 1, Status: v1.ConditionTrue, LastTransitionTime: started})
	}
	for _, c := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, v1.ContainerStatus{
			Name: c.Name, Ready: true, Image: c.Image, ImageID: c.Image + "@sha256:" + digest(c.Image),
			ContainerID: "containerd://" + digest(pod.Name+c.Name),
			State:       v1.ContainerState{Running: &v1.ContainerStateRunning{StartedAt: started}}})
	}
}

func managedBy(manager string, part any) metav1.ManagedFieldsEntry {
	var tree any
	check(json.Unmarshal(encode(part), &tree))
	return metav1.ManagedFieldsEntry{Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate,
		APIVersion: "v1", Time: &started, FieldsType: "FieldsV1",
		FieldsV1: &metav1.FieldsV1{Raw: encode(fieldSet(tree))}}
}

// fieldSet names every field of a value, in the form of managedFields.
func fieldSet(value any) map[string]any {
	set := map[string]any{}
	object, _ := value.(map[string]any)
	for key, member := range object {
		set["f:"+key] = fieldSet(member)
	}
	list, _ := value.([]any)
	for _, element := range list {
		item, _ := element.(map[string]any)
		for _, key := range []string{"name", "type"} {
			if item[key] != nil {
				set[fmt.Sprintf("k:{%q:%q}", key, item[key])] = fieldSet(item)
			}
		}
	}
	return set
}

func digest(of any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, of))) }

func uid(of string) types.UID {
	d := digest(of)
	return types.UID(strings.Join([]string{d[:8], d[8:12], d[12:16], d[16:20], d[20:32]}, "-"))
}

func encode(value any) []byte { return must(json.Marshal(value)) }
