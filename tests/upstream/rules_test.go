package upstream

// The documented differences in calls. Each rule's name stands in bold in docs/architecture.md.

import (
	"net/http"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
)

// A disagreement is about the requests that the sides have in flight for a pod, each of which has
// a call or is missing, or else about the result of one call.
type disagreement struct {
	pod              *pod
	upstream, muster *call
}

type callRule struct {
	name     string
	explains func(disagreement) bool
}

var requestRules = slices.Concat([]callRule{
	{"a binding goes before a patch's retry", func(d disagreement) bool {
		return d.muster != nil && d.muster.isBinding() &&
			d.upstream != nil && d.upstream.isPatch() && d.upstream.upstream.tries > 1
	}},
	{"a retry is made for the pod as it is now", func(d disagreement) bool {
		c := d.upstream
		return c != nil && c.upstream.tries > 1 && (d.muster == c || !c.isOpen()) && !d.pod.gone() &&
			(c.isPatch() && c.basis != d.pod.muster.watched || c.isBinding() && c.foundBound)
	}},
}, sharedRules)

var resultRules = slices.Concat([]callRule{
	{"a running call keeps its result", func(d disagreement) bool {
		c := d.muster
		return c.executed && c.upstream.result == "overwritten" && c.unreadResult == c.muster.result
	}},
	{"a parked patch gets a result", func(d disagreement) bool {
		return d.muster.displaced && d.muster.behind != nil && d.muster.upstream.result == ""
	}},
	{"a patch between two bindings is overwritten", func(d disagreement) bool {
		c := d.muster
		later := c.pod.calls[slices.Index(c.pod.calls, c):]
		return c.displaced && c.upstream.result == "skipped" && c.muster.result == "overwritten" &&
			c.endsWithBinding && slices.ContainsFunc(later, (*call).isBinding)
	}},
	{namesakeRule, func(d disagreement) bool {
		return patchedNamesake(d.muster) && d.muster.muster.result == failed(http.StatusUnprocessableEntity)
	}},
}, sharedRules)

const namesakeRule = "a patch does not touch another pod of that name"

func patchedNamesake(c *call) bool { return c.isPatch() && c.metNamesake }

// These show as a request, or as a result if the call ends before it is sent.
var sharedRules = []callRule{
	{"a call ends with its pod", func(d disagreement) bool {
		return d.pod.gone() && d.upstream != nil && !d.upstream.isOpen() &&
			(d.upstream.muster.result == "cancelled" || d.upstream.upstream.tries > d.upstream.muster.tries)
	}},
	{"a binding is settled by reading the pod", func(d disagreement) bool {
		c := d.muster
		return c != nil && c.isBinding() && gaveUp(c) &&
			(inconclusive(c.upstream.lastAnswer()) || c.upstream.lastAnswer() == http.StatusConflict && !c.isOpen())
	}},
	{"more failures are retried", func(d disagreement) bool {
		c := d.muster
		if c == nil || !gaveUp(c) || len(c.upstream.answers) >= 4+count(c.upstream.answers, http.StatusTooManyRequests) {
			return false
		}
		also := []int{http.StatusUnauthorized, http.StatusRequestTimeout, refused}
		if c.isPatch() {
			also = []int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict, http.StatusBadGateway, lost, timedOut}
		}
		return slices.Contains(also, c.upstream.lastAnswer())
	}},
	{"a patch that times out is no success", func(d disagreement) bool {
		c := d.muster
		return c != nil && c.upstream.lastAnswer() == timedOut && (c.upstream.result == "success" || c.unreadResult == "success")
	}},
	{"a patch outlives a binding", func(d disagreement) bool {
		return d.musterHas(func(c *call) bool { return c.displaced }) && !d.muster.endsWithBinding
	}},
	{"a bound pod is not marked unschedulable", func(d disagreement) bool {
		late := func(c *call) bool { return c.failsScheduling() || c.nominates() }
		return d.pod.knownBound() && d.upstreamHas(late) && !d.upstream.displaced
	}},
	{"a merge keeps a condition of each type", func(d disagreement) bool {
		types := map[v1.PodConditionType]bool{}
		return d.musterHas(func(c *call) bool {
			if c.condition != nil {
				types[c.condition.Type] = true
			}
			return len(types) > 1
		})
	}},
	{"a higher generation is a change", func(d disagreement) bool {
		return d.musterHas(func(c *call) bool { return c.newGeneration }) && d.musterHas(upstreamSawNoChange)
	}},
	{"a parked no-op is skipped", func(d disagreement) bool {
		return d.upstreamHas(func(c *call) bool { return c.behind != nil && c.muster.result == "skipped" && !c.staleBase })
	}},
	{"a parked patch sends only its own fields", func(d disagreement) bool {
		if d.upstream == nil || d.upstream.isBinding() {
			return false
		}
		_, fromStarted := d.upstream.sources()
		return fromStarted
	}},
	{"our own writes count until the watch shows them", func(d disagreement) bool {
		stale := func(c *call) bool { return c.staleBase }
		return d.musterHas(stale) || d.upstreamHas(stale)
	}},
	{"nothing is a no-op after an unknown outcome", func(d disagreement) bool {
		return d.muster != nil && d.muster.isPatch() && d.pod.inDoubt()
	}},
}

// musterHas says whether a patch that matches is part of Muster's.
func (d disagreement) musterHas(matches func(*call) bool) bool {
	return d.muster != nil && d.muster.isPatch() && slices.ContainsFunc(d.muster.withAbsorbed(), matches)
}

// upstreamHas says whether a patch that matches is part of upstream's.
func (d disagreement) upstreamHas(matches func(*call) bool) bool {
	if d.upstream == nil || d.upstream.isBinding() {
		return false
	}
	calls, _ := d.upstream.sources()
	return slices.ContainsFunc(calls, matches)
}

// gaveUp says whether upstream has failed the call, whether or not its caller heard.
func gaveUp(c *call) bool {
	return strings.HasPrefix(c.upstream.result, "failed") || strings.HasPrefix(c.unreadResult, "failed")
}

func upstreamSawNoChange(c *call) bool {
	return c.upstream.tries == 0 && (c.upstream.result == "skipped" || c.upstream.result == "success")
}

func count(statuses []int, status int) int {
	return len(statuses) - len(slices.DeleteFunc(slices.Clone(statuses), func(s int) bool { return s == status }))
}
