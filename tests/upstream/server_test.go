package upstream

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// A request is one try of a call, which waits for its answer.
type request struct {
	method, path, contentType string
	body                      []byte
	call                      *call
	answer                    func(reply)
	compared                  bool
}

func (r *request) String() string {
	if r == nil {
		return "no request"
	}
	return fmt.Sprintf("%s %s %s for %s", r.method, r.path, r.body, r.call.id)
}

// A reply's status is HTTP's, or one of these.
const (
	refused  = -1 // The request did not arrive.
	lost     = -2 // It was served, but the answer did not arrive.
	timedOut = -3 // It was not served, and the client cannot know that.
)

type reply struct {
	status int
	body   []byte
}

func failure(status int) reply {
	return reply{status, must(json.Marshal(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure,
		Code:     int32(status),
	}))}
}

// A server is an API server for one pod name, with a watch that can lag. A stored pod is never
// modified, and nil stands for none.
type server struct {
	stored, watched *v1.Pod
	unseen          []change
	version         int
}

type change struct {
	pod *v1.Pod
	// Whether the client asked for it, and whether it could then tell what the pod would become.
	own, foreseen bool
}

func (s *server) store(c change) {
	if reflect.DeepEqual(c.pod, s.stored) {
		// A write that changes nothing is answered with the last change's version, so the client
		// cannot tell that change from its own.
		if c.own && len(s.unseen) > 0 {
			s.unseen[len(s.unseen)-1].own = true
		}
		return
	}
	if c.pod != nil {
		s.version++
		c.pod.ResourceVersion = strconv.Itoa(s.version)
	}
	s.stored = c.pod
	s.unseen = append(s.unseen, c)
}

// edit is another client's write.
func (s *server) edit(edit func(*v1.Pod)) {
	pod := s.stored.DeepCopy()
	edit(pod)
	s.store(change{pod: roundTrip(pod)})
}

// advance moves the watch past that many changes, as one event.
func (s *server) advance(changes int) (before, after *v1.Pod) {
	before, s.watched = s.watched, s.unseen[changes-1].pod
	s.unseen = s.unseen[changes:]
	return before, s.watched
}

func (s *server) hidesOwnWrite() bool {
	return slices.ContainsFunc(s.unseen, func(c change) bool { return c.own })
}

// knowable says whether the watch and the client's own writes add up to the stored pod.
func (s *server) knowable() bool {
	return !slices.ContainsFunc(s.unseen, func(c change) bool { return !c.foreseen })
}

func (s *server) serve(r *request, foreseen bool) reply {
	if s.stored == nil {
		return failure(http.StatusNotFound)
	}
	pod, status := s.stored, http.StatusOK
	switch r.method {
	case http.MethodPatch:
		pod, status = patched(pod, r.body)
	case http.MethodPost:
		pod, status = bound(pod, decode[v1.Binding](r.body))
	}
	if pod == nil {
		return failure(status)
	}
	s.store(change{pod, true, foreseen})
	return reply{status, must(json.Marshal(s.stored))}
}

func patched(old *v1.Pod, patch []byte) (*v1.Pod, int) {
	merged, err := strategicpatch.StrategicMergePatch(must(json.Marshal(old)), patch, &v1.Pod{})
	if err != nil {
		return nil, http.StatusBadRequest
	}
	pod := decode[*v1.Pod](merged)
	nominated := pod.Status.NominatedNodeName
	if pod.UID != old.UID || isBound(old) && nominated != "" && nominated != old.Status.NominatedNodeName {
		return nil, http.StatusUnprocessableEntity
	}
	return pod, http.StatusOK
}

func bound(old *v1.Pod, binding v1.Binding) (*v1.Pod, int) {
	if binding.UID != old.UID || !isBindable(old) {
		return nil, http.StatusConflict
	}
	pod := old.DeepCopy()
	bind(pod, binding.Target.Name)
	return roundTrip(pod), http.StatusCreated
}

func bind(pod *v1.Pod, node string) {
	pod.Spec.NodeName = node
	pod.Status.NominatedNodeName = ""
	podutil.UpdatePodCondition(&pod.Status, &v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionTrue})
}

// roundTrip gives a pod the form that it has after storage, so that equal pods are deeply equal.
func roundTrip(pod *v1.Pod) *v1.Pod { return decode[*v1.Pod](must(json.Marshal(pod))) }

func isBound(pod *v1.Pod) bool { return pod != nil && pod.Spec.NodeName != "" }

func isBindable(pod *v1.Pod) bool {
	return !isBound(pod) && pod.DeletionTimestamp == nil && len(pod.Spec.SchedulingGates) == 0
}
