package upstream

import (
	"encoding/json"
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A place is a pod name. Each side has its own server for it, and other clients write to both.
type place struct {
	namespace, name  string
	upstream, muster server
	// The sides have made different requests, as a rule allows. From then on only Muster gets calls.
	parted bool
}

func (p *place) String() string { return p.namespace + "/" + p.name }
func (p *place) path() string   { return "/api/v1/namespaces/" + p.namespace + "/pods/" + p.name }

func newPod(at *place, uid string) *v1.Pod {
	return &v1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: at.namespace, Name: at.name, UID: types.UID(uid)},
		Status:     v1.PodStatus{Phase: v1.PodPending},
	}
}

// A pod is one UID's life in a place.
type pod struct {
	*place
	uid              types.UID
	lastSeen         *v1.Pod // By Muster's watch.
	calls            []*call
	upstreamInFlight *request
	musterInFlight   *request
}

func (p *pod) String() string { return string(p.uid) }
func (p *pod) ref() object    { return object{"namespace": p.namespace, "name": p.name, "uid": p.uid} }
func (p *pod) is(v *v1.Pod) bool {
	return v != nil && v.UID == p.uid
}

// gone says whether the watch has shown the pod's deletion.
func (p *pod) gone() bool { return !p.is(p.muster.watched) }

func (p *pod) hasCall(matches func(*call) bool) bool { return slices.ContainsFunc(p.calls, matches) }

// A call is a binding if it has a node, and otherwise a status patch. Both sides get it.
type call struct {
	id         string
	pod        *pod
	node       string
	condition  *v1.PodCondition
	nomination *string

	upstream, muster progress
	absorbed         []*call // By Muster, oldest first.
	compared         bool
	circumstances
}

// progress is how far one side has come with a call.
type progress struct {
	tries   int
	answers []int
	result  string // As the ABI names it, and with the HTTP status of a failure.
}

func (p *progress) lastAnswer() int {
	if len(p.answers) == 0 {
		return 0
	}
	return p.answers[len(p.answers)-1]
}

func failed(status int) string { return fmt.Sprint("failed ", status) }

func (c *call) isBinding() bool { return c.node != "" }
func (c *call) isPatch() bool   { return c.node == "" }
func (c *call) isOpen() bool    { return c.muster.result == "" }

// withAbsorbed lists the calls that this one stands for in Muster, oldest first.
func (c *call) withAbsorbed() []*call { return append(slices.Clone(c.absorbed), c) }

func (c *call) failsScheduling() bool {
	return c.condition != nil && c.condition.Type == v1.PodScheduled && c.condition.Status != v1.ConditionTrue
}

func (c *call) nominates() bool { return c.nomination != nil && *c.nomination != "" }

// fields are those of the ABI's call, but for the pod.
func (c *call) fields() object {
	if c.isBinding() {
		return object{"type": "pod_binding", "node": c.node}
	}
	fields := object{"type": "pod_status_patch"}
	if c.condition != nil {
		fields["conditions"] = []*v1.PodCondition{c.condition}
	}
	if c.nomination != nil {
		fields["nominatedNodeName"] = *c.nomination
	}
	return fields
}

func (c *call) String() string {
	return fmt.Sprintf("%s for %s: %s", c.id, c.pod, must(json.Marshal(c.fields())))
}
