package main

import (
	"encoding/json"
	"errors"
	"log"
	"time"

	v1 "k8s.io/api/core/v1"
	extender "k8s.io/kube-scheduler/extender/v1"
	fwk "k8s.io/kube-scheduler/framework"
	apidispatcher "k8s.io/kubernetes/pkg/scheduler/backend/api_dispatcher"
	apicalls "k8s.io/kubernetes/pkg/scheduler/framework/api_calls"
)

// A queue is a dispatcher that is never run, with one call for each of its pods.
type queue struct {
	*apidispatcher.APIDispatcher
	pods []*v1.Pod
}

func newQueue(count int) queue {
	q := queue{APIDispatcher: apidispatcher.New(nil, 1, apicalls.Relevances)}
	for i := range count {
		q.pods = append(q.pods, makePod("pending", i))
		check(q.patch(i, unschedulable(0), "node-1"))
	}
	return q
}

func (q queue) patch(pod int, condition *v1.PodCondition, node string) error {
	nomination := &fwk.NominatingInfo{NominatingMode: fwk.ModeOverride, NominatedNodeName: node}
	return q.Add(apicalls.NewPodStatusPatchCall(q.pods[pod], condition, nomination), fwk.APICallOptions{})
}

func mergePatches(count int) round {
	q, condition := newQueue(count), unschedulable(1)
	return func() time.Duration {
		return timeEach(count, func(i int) { check(q.patch(i, condition, "node-2")) })
	}
}

// removeCalls takes nominations back, which leaves their calls nothing to write.
func removeCalls(count int) round {
	const removals = 100
	q, condition := newQueue(count), unschedulable(0)
	return func() time.Duration {
		defer timeEach(removals, func(i int) { check(q.patch(i*count/removals, condition, "node-1")) })
		return timeEach(removals, func(i int) {
			if err := q.patch(i*count/removals, condition, ""); !errors.Is(err, fwk.ErrCallSkipped) {
				log.Fatalf("the call was not removed: %v", err)
			}
		})
	}
}

// decodeAndEncode does what an extender must do around its scores. Its list is cheaper to encode
// than a map like the module's reply.
func decodeAndEncode(message []byte) round {
	return func() time.Duration {
		return timeEach(100, func(int) {
			var request struct {
				Pod   v1.Pod
				Nodes []string
			}
			check(json.Unmarshal(message, &request))
			reply := make(extender.HostPriorityList, len(request.Nodes))
			for i, node := range request.Nodes {
				reply[i] = extender.HostPriority{Host: node, Score: 50}
			}
			encode(reply)
		})
	}
}
