package upstream

import (
	"slices"

	v1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// circumstances are what the rules and the checks need to know about a call's past.
type circumstances struct {
	// In upstream's dispatcher.
	merged       *call  // The call that it was merged with.
	behind       *call  // The call that was running when it came.
	executed     bool   // Even if it then made no request.
	displaced    bool   // It was a patch that had not started, and the pod had a binding.
	unreadResult string // Its second.
	metNamesake  bool   // Its last try was answered while another pod had the name.

	// While it waited on either side.
	staleBase     bool // The watch lacked an own write, or a binding that was settled by reading.
	newGeneration bool // Its condition differed from the pod's only by a higher generation.

	// In Muster.
	sentFor         *v1.Pod       // The stored pod when the last try left.
	intended        *v1.PodStatus // What that try should store, or nil if Muster cannot know.
	basis           *v1.Pod       // The watched pod when it last waited for its first try.
	foundBound      bool          // It was a binding, and learnt the pod's node.
	endsWithBinding bool          // It was a patch that a binding's success left nothing of.
}

func (c *call) waitsUpstream() bool { return !c.executed && c.upstream.result == "" && !c.displaced }

// noteQueue looks at the calls that a new one finds.
func (c *call) noteQueue() {
	if running := c.pod.upstreamInFlight; running != nil {
		c.behind = running.call
	}
	for _, older := range c.pod.calls {
		if c.isBinding() && older.isPatch() && older.waitsUpstream() {
			older.displaced = true
		}
		if c.isPatch() && older.isBinding() && older.upstream.result == "" {
			c.displaced = true
		}
	}
}

// notePod looks at the pod of a call that has not been sent.
func (c *call) notePod() {
	c.basis = c.pod.muster.watched
	hidesBinding := c.pod.knownBound() && !isBound(c.pod.lastSeen)
	c.staleBase = c.staleBase || c.pod.upstream.hidesOwnWrite() || hidesBinding
	if c.condition == nil || c.pod.gone() {
		return
	}
	status := c.pod.lastSeen.Status.DeepCopy()
	_, shown := podutil.GetPodCondition(status, c.condition.Type)
	higher := shown != nil && c.condition.ObservedGeneration > shown.ObservedGeneration
	c.newGeneration = c.newGeneration || higher && !podutil.UpdatePodCondition(status, c.condition.DeepCopy())
}

func (s *sequence) noteCircumstances() {
	for _, p := range s.pods {
		for _, c := range p.calls {
			if !p.parted && c.isPatch() && (c.waitsUpstream() || c.isOpen() && c.muster.tries == 0) {
				for _, part := range c.withAbsorbed() {
					part.notePod()
				}
			}
		}
	}
}

// sources lists the calls whose condition or nomination an upstream patch has, itself first, and
// says whether it has one of them from a call that had started.
func (c *call) sources() (calls []*call, fromStarted bool) {
	calls = []*call{c}
	condition, nomination, started := c.condition != nil, c.nomination != nil, false
	for older := c.merged; older != nil; older = older.merged {
		started = started || older.executed
		if !condition && older.condition != nil || !nomination && older.nomination != nil {
			calls, fromStarted = append(calls, older), started
		}
		condition, nomination = condition || older.condition != nil, nomination || older.nomination != nil
	}
	return calls, fromStarted
}

// knownBound says whether Muster has learnt that the pod is bound.
func (p *pod) knownBound() bool {
	return isBound(p.lastSeen) || p.hasCall(func(c *call) bool { return c.foundBound })
}

// inDoubt says whether a patch of the pod has failed that may have been stored all the same.
func (p *pod) inDoubt() bool {
	return p.hasCall(func(c *call) bool {
		return c.isPatch() && !c.isOpen() && c.muster.result != "success" &&
			slices.ContainsFunc(c.muster.answers, inconclusive)
	})
}

func inconclusive(status int) bool { return status == lost || status == timedOut || status >= 500 }
