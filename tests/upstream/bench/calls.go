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

// A queue is a dispatcher that is never run.
type queue struct {
	*apidispatcher.APIDispatcher
	pods []*v1.Pod
}

func newQueue(shape string, count int) queue {
	q := queue{APIDispatcher: apidispatcher.New(nil, 1, apicalls.Relevances)}
	for i := range count {
		q.pods = append(q.pods, makePod(shape, i))
	}
	return q
}

func (q queue) nominate(pod int, node string) error {
	return q.patch(pod, nil, &fwk.NominatingInfo{NominatingMode: fwk.ModeOverride, NominatedNodeName: node})
}

func (q queue) patch(pod int, condition *v1.PodCondition, nomination *fwk.NominatingInfo) error {
	return q.Add(apicalls.NewPodStatusPatchCall(q.pods[pod], condition, nomination), fwk.APICallOptions{})
}

// From the second round on, each patch merges with the one before.
func mergePatches(shape string, count int) round {
	q := newQueue(shape, count)
	condition := &v1.PodCondition{Type: "example.com/Checked", Status: v1.ConditionFalse,
		Reason: "Waiting", Message: "3 of 5 placed"}
	return func() time.Duration {
		return timeEach(count, func(i int) { check(q.patch(i, condition, nil)) })
	}
}

// removeCalls takes nominations back, which leaves their calls nothing to write.
func removeCalls(count int) round {
	const removals = 500
	q := newQueue("pending", count)
	for i := range count {
		check(q.nominate(i, "node-1"))
	}
	return func() time.Duration {
		defer timeEach(removals, func(i int) { check(q.nominate(i*count/removals, "node-1")) })
		return timeEach(removals, func(i int) {
			if err := q.nominate(i*count/removals, ""); !errors.Is(err, fwk.ErrCallSkipped) {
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
