package upstream

// A rule excuses Muster from doing what upstream does, but not from doing what it was asked to.
// These checks hold for every call, under a rule or not.

import (
	"encoding/json"
	"net/http"
	"slices"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// intendedStatus applies a patch and those that it absorbed to a pod, with upstream's function.
func (c *call) intendedStatus(pod *v1.Pod) *v1.PodStatus {
	status := pod.Status.DeepCopy()
	decided := map[v1.PodConditionType]bool{}
	nominationDecided := false
	for _, newest := range slices.Backward(c.withAbsorbed()) {
		if condition := newest.condition; condition != nil && !decided[condition.Type] {
			decided[condition.Type] = true
			if !isBound(pod) || !newest.failsScheduling() {
				podutil.UpdatePodCondition(status, condition.DeepCopy())
			}
		}
		if newest.nomination != nil && !nominationDecided {
			nominationDecided = true
			if !isBound(pod) || !newest.nominates() {
				status.NominatedNodeName = *newest.nomination
			}
		}
	}
	return status
}

// noteSending records what the request should lead to, if Muster can know the pod.
func (c *call) noteSending() {
	c.sentFor, c.intended = c.pod.storedPod(), nil
	if c.sentFor != nil && c.pod.muster.knowable() {
		c.intended = c.intendedStatus(c.sentFor)
	}
}

// foresees says whether Muster can tell what its request, served now, does to the pod.
func (c *call) foresees(fault int) bool {
	if c.intended != nil && c.pod.muster.stored != c.sentFor || c.isBinding() && fault == lost {
		c.intended = nil
	}
	return c.intended != nil
}

func (s *sequence) checkWrite(c *call, status int) {
	if c.isBinding() || c.intended == nil {
		return
	}
	switch status {
	case http.StatusOK, lost:
		s.checkStatus(c, c.intended)
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		s.fail("the server refuses Muster's patch for %s", c.id)
	}
}

func (s *sequence) checkResult(c *call, out output) {
	stored := c.pod.storedPod()
	answer := c.muster.lastAnswer()
	switch {
	case out.Result == "cancelled":
		if !c.pod.gone() {
			s.fail("Muster cancels %s, whose pod is there", c.id)
		}
	case out.Result == "failed":
		if answer == 0 || answer == http.StatusOK || answer == http.StatusCreated {
			s.fail("Muster fails %s, and the server did not", c.id)
		}
	case c.isBinding():
		if out.Result != "success" || stored != nil && stored.Spec.NodeName != c.node {
			s.fail("Muster is done with %s, which is not stored", c.id)
		}
	case answer != http.StatusOK && stored != nil && c.pod.muster.knowable():
		s.checkStatus(c, c.intendedStatus(stored))
	}
}

func (s *sequence) checkStatus(c *call, intended *v1.PodStatus) {
	// A retry keeps the time of the first try.
	timed := !c.pod.hasCall(func(c *call) bool {
		return slices.ContainsFunc(c.muster.answers, func(status int) bool { return status/100 != 2 })
	})
	describe := func(status *v1.PodStatus) string {
		fields := object{"nominatedNodeName": status.NominatedNodeName, "phase": status.Phase}
		for _, condition := range status.Conditions {
			if !timed {
				condition.LastTransitionTime = metav1.Time{}
			}
			fields[string(condition.Type)] = condition
		}
		return string(must(json.Marshal(fields)))
	}
	s.sizes.intents++
	if stored, wanted := describe(&c.pod.muster.stored.Status), describe(intended); stored != wanted {
		s.fail("Muster does not store what %s asks for\nstored: %s\nwanted: %s", c.id, stored, wanted)
	}
}
