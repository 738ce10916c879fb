package plugin

import (
	"fmt"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	loadAnnotation = "muster.sched/load"
	// Tests give times in seconds after this one.
	epoch  = 1_700_000_000
	minute = 60
	hour   = 60 * minute
)

func timeAt(second int) time.Time { return time.Unix(epoch+int64(second), 0).UTC() }

var podCount int

// newPod makes a pod of 100 millicores, which is 1% of a node.
func newPod(created int) *v1.Pod {
	podCount++
	name := fmt.Sprint("pod-", podCount)
	return &v1.Pod{
		TypeMeta: metav1.TypeMeta{Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "default", Name: name, UID: types.UID(name),
			CreationTimestamp: metav1.NewTime(timeAt(created)),
		},
		Spec: v1.PodSpec{Containers: podContainers},
	}
}

var (
	podResources  = v1.ResourceList{"cpu": resource.MustParse("100m")}
	podContainers = []v1.Container{
		{Name: "main", Resources: v1.ResourceRequirements{Requests: podResources, Limits: podResources}},
	}
	nodeResources = v1.ResourceList{"cpu": resource.MustParse("10")}
)

// newNode makes a node of 10 cores. An empty annotation is left out.
func newNode(name, annotation string) *v1.Node {
	node := &v1.Node{
		TypeMeta:   metav1.TypeMeta{Kind: "Node"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Status:     v1.NodeStatus{Capacity: nodeResources},
	}
	if annotation != "" {
		node.Annotations = map[string]string{loadAnnotation: annotation}
	}
	return node
}

// newNodes makes nodes that all have the same annotation.
func newNodes(count int, annotation string) (nodes []*v1.Node, names []string) {
	for i := range count {
		names = append(names, fmt.Sprint("node-", i))
		nodes = append(nodes, newNode(names[i], annotation))
	}
	return nodes, names
}

func sample(at, cpu int) string {
	return fmt.Sprintf(`{"at":%q,"cpu":%d}`, timeAt(at).Format(time.RFC3339), cpu)
}
