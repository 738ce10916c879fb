package upstream

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	corev1defaults "k8s.io/kubernetes/pkg/apis/core/v1"
)

const fitCases = 10_000

func some[T any](d dice, most int, one func() T) (items []T) {
	for range d.IntN(most + 1) {
		items = append(items, one())
	}
	return items
}

func (d dice) resources(names ...v1.ResourceName) v1.ResourceList {
	list := v1.ResourceList{}
	for _, name := range names {
		if d.oneIn(2) {
			continue
		}
		if name == v1.ResourceCPU {
			list[name] = resource.MustParse(pick(d, "0", "1m", "250m", "1", "2.5", "6"))
		} else {
			list[name] = resource.MustParse(pick(d, "0", "1", "8", "1k", "3Mi", "2Gi"))
		}
	}
	return list
}

func (d dice) requirements(names ...v1.ResourceName) *v1.ResourceRequirements {
	r := &v1.ResourceRequirements{Requests: d.resources(names...), Limits: d.resources(names...)}
	delete(r.Requests, "hugepages-2Mi") // The API server wants it equal to the limit.
	return r
}

func (d dice) podWithResources() *v1.Pod {
	forPod := []v1.ResourceName{v1.ResourceCPU, v1.ResourceMemory, "hugepages-2Mi"}
	all := append([]v1.ResourceName{v1.ResourceEphemeralStorage, "nvidia.com/gpu", "rdma/hca"}, forPod...)
	names, always := 0, v1.ContainerRestartPolicyAlways
	container := func() v1.Container {
		names++
		return v1.Container{Name: fmt.Sprint("c", 9-names), Resources: *d.requirements(all...)}
	}
	pod := &v1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ml", Name: "p", UID: "u"}}
	pod.Spec.Containers = append(some(d, 2, container), container())
	pod.Spec.InitContainers = some(d, 4, container)
	for i := range pod.Spec.InitContainers {
		pod.Spec.InitContainers[i].RestartPolicy = pick(d, nil, &always)
	}
	if d.oneIn(3) {
		pod.Spec.Overhead = d.resources(all...)
	}
	if d.oneIn(3) {
		pod.Spec.Resources = d.requirements(v1.ResourceCPU, v1.ResourceMemory)
		if d.oneIn(2) {
			size := resource.MustParse("4Gi")
			pod.Spec.Resources.Limits["hugepages-2Mi"] = size
		}
	}
	return pod
}

// resize gives the pod a status that differs from its spec.
func (d dice) resize(pod *v1.Pod) {
	resizable := []v1.ResourceName{v1.ResourceCPU, v1.ResourceMemory}
	statuses := func(containers []v1.Container) (list []v1.ContainerStatus) {
		for _, c := range containers {
			if !d.oneIn(4) {
				list = append(list, v1.ContainerStatus{Name: c.Name, AllocatedResources: d.resources(resizable...),
					Resources: pick(d, nil, d.requirements(resizable...), d.requirements(resizable...))})
			}
		}
		return list
	}
	pod.Generation = pick[int64](d, 0, 2)
	pod.Status = v1.PodStatus{
		ContainerStatuses:     statuses(pod.Spec.Containers),
		InitContainerStatuses: statuses(pod.Spec.InitContainers),
		Resources:             pick(d, nil, d.requirements(resizable...)),
		AllocatedResources:    d.resources(resizable...),
	}
	if d.oneIn(2) {
		pod.Status.Conditions = []v1.PodCondition{{Type: v1.PodResizePending, Status: v1.ConditionTrue,
			Reason: pick(d, v1.PodReasonInfeasible, v1.PodReasonDeferred)}}
	}
}

// Muster gets each pod as the API server stores it, and one that is not being resized also as it
// was typed.
func TestRequests(t *testing.T) {
	m, d := newModule(t), newDice(1)
	for range fitCases {
		typed := d.podWithResources()
		stored := typed.DeepCopy()
		corev1defaults.SetDefaults_Pod(stored)
		forms := []*v1.Pod{stored, typed}
		if d.oneIn(2) {
			d.resize(stored)
			forms = forms[:1]
		}
		theirs := map[v1.ResourceName]int64{}
		for name, quantity := range resourcehelper.PodRequests(stored, resourcehelper.PodResourcesOptions{
			UseStatusResources: true, InPlacePodLevelResourcesVerticalScalingEnabled: true}) {
			if name == v1.ResourceCPU && !quantity.IsZero() {
				theirs[name] = quantity.MilliValue()
			} else if !quantity.IsZero() {
				theirs[name] = quantity.Value()
			}
		}
		for _, pod := range forms {
			m.send(object{"type": "MODIFIED", "object": object{"kind": "Pod",
				"metadata": pod.ObjectMeta, "spec": pod.Spec, "status": pod.Status}})
			ours := decode[struct{ Requests map[v1.ResourceName]int64 }](
				m.query("fit", object{"pod": pod, "name": "n"}).Value).Requests
			if !maps.Equal(ours, theirs) {
				t.Fatalf("%s\nrequests %v upstream, and %v in Muster", must(json.Marshal(pod)), theirs, ours)
			}
		}
	}
}

func (d dice) labelKey() string   { return pick(d, "gpu", "example.com/rack", "size") }
func (d dice) labelValue() string { return pick(d, "", "a", "b", "7", "12") }

func (d dice) labels(odds int) map[string]string {
	labels := map[string]string{}
	for range 3 {
		if d.oneIn(odds) {
			labels[d.labelKey()] = d.labelValue()
		}
	}
	return labels
}

func (d dice) nodeSelectorTerm() v1.NodeSelectorTerm {
	onLabel := func() v1.NodeSelectorRequirement {
		r := v1.NodeSelectorRequirement{Key: d.labelKey(),
			Operator: pick[v1.NodeSelectorOperator](d, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")}
		switch r.Operator {
		case "In", "NotIn":
			r.Values = append(some(d, 2, d.labelValue), d.labelValue())
		case "Gt", "Lt":
			r.Values = []string{d.labelValue()}
		}
		return r
	}
	onName := func() v1.NodeSelectorRequirement {
		return v1.NodeSelectorRequirement{Key: "metadata.name", Values: []string{pick(d, "n", "other")},
			Operator: pick[v1.NodeSelectorOperator](d, "In", "NotIn")}
	}
	return v1.NodeSelectorTerm{MatchExpressions: some(d, 2, onLabel), MatchFields: some(d, 1, onName)}
}

func (d dice) podWithConstraints() *v1.Pod {
	pod := &v1.Pod{TypeMeta: metav1.TypeMeta{Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "ml", Name: "p", UID: "u"}}
	pod.Spec.NodeSelector = d.labels(8)
	pod.Spec.Tolerations = some(d, 4, func() v1.Toleration {
		return v1.Toleration{Key: pick(d, "", d.labelKey(), v1.TaintNodeUnschedulable), Value: d.labelValue(),
			Operator: pick[v1.TolerationOperator](d, "", "Equal", "Exists", "Gt", "Lt"),
			Effect:   pick[v1.TaintEffect](d, "", "", "NoSchedule", "PreferNoSchedule", "NoExecute")}
	})
	if d.oneIn(2) {
		pod.Spec.Affinity = &v1.Affinity{NodeAffinity: &v1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &v1.NodeSelector{
				NodeSelectorTerms: some(d, 3, d.nodeSelectorTerm)}}}
	}
	return pod
}

func (d dice) nodeWithTaints() *v1.Node {
	return &v1.Node{TypeMeta: metav1.TypeMeta{Kind: "Node"},
		ObjectMeta: metav1.ObjectMeta{Name: "n", Labels: d.labels(1)},
		Spec: v1.NodeSpec{Unschedulable: d.oneIn(6), Taints: some(d, 2, func() v1.Taint {
			return v1.Taint{Key: d.labelKey(), Value: d.labelValue(),
				Effect: pick[v1.TaintEffect](d, "NoSchedule", "PreferNoSchedule", "NoExecute")}
		})}}
}

// whyNot is the first of the scheduler's filters that turns the node down.
func whyNot(pod *v1.Pod, node *v1.Node) string {
	cordon := v1.Taint{Key: v1.TaintNodeUnschedulable, Effect: v1.TaintEffectNoSchedule}
	var silent klog.Logger
	if node.Spec.Unschedulable && !corev1helpers.TolerationsTolerateTaint(silent, pod.Spec.Tolerations, &cordon, true) {
		return "cordon"
	}
	forbids := func(taint *v1.Taint) bool { return taint.Effect != v1.TaintEffectPreferNoSchedule }
	if _, found := corev1helpers.FindMatchingUntoleratedTaint(silent, node.Spec.Taints, pod.Spec.Tolerations, forbids, true); found {
		return "taint"
	}
	if matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node); !matches {
		return "selector"
	}
	return ""
}

func TestSelectorsAndTolerations(t *testing.T) {
	m, d, verdicts := newModule(t), newDice(1), newTally("", "cordon", "taint", "selector")
	for range fitCases {
		pod, node := d.podWithConstraints(), d.nodeWithTaints()
		m.send(object{"type": "MODIFIED", "object": pod})
		m.send(object{"type": "MODIFIED", "object": node})
		ours := decode[struct{ Cause string }](m.query("fit", object{"pod": pod, "name": "n"}).Value).Cause
		if theirs := whyNot(pod, node); ours != theirs {
			t.Fatalf("%s\non %s\nis kept off by %q upstream, and by %q in Muster",
				must(json.Marshal(pod)), must(json.Marshal(node)), theirs, ours)
		}
		verdicts[ours]++
	}
	for verdict, times := range verdicts {
		if times < fitCases/20 {
			t.Errorf("only %d cases end with %q", times, verdict)
		}
	}
}
