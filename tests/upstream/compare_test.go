package upstream

import (
	"encoding/json"
	"reflect"
	"slices"
)

// compareCalls compares the requests in flight, the stored pods, and the results that both sides
// have given. One side may give a result later than the other.
func (s *sequence) compareCalls() {
	s.noteCircumstances()
	for _, at := range s.places {
		s.comparePods(at)
	}
	for _, p := range s.pods {
		s.compareRequests(p)
		for _, c := range p.calls {
			if c.upstream.result != "" && c.muster.result != "" {
				s.compareResults(c)
			}
		}
	}
}

func (s *sequence) compareEnds() {
	for _, p := range s.pods {
		for _, c := range p.calls {
			if c.isOpen() {
				s.fail("Muster gives %s no result", c.id)
			}
			s.compareResults(c)
		}
	}
	for _, at := range s.places {
		if !at.parted {
			s.sizes.finalPods++
		}
	}
}

func (s *sequence) comparePods(at *place) {
	theirs, ours := at.upstream.stored, at.muster.stored
	if at.parted || reflect.DeepEqual(theirs, ours) {
		return
	}
	// With equal requests, the UID in Muster's is all that can set the pods apart.
	hitsNamesake := func(p *pod) bool {
		return p.place == at && p.hasCall(patchedNamesake)
	}
	if !slices.ContainsFunc(s.pods, hitsNamesake) {
		s.fail("the stored pods differ\nupstream: %s\nMuster:   %s", must(json.Marshal(theirs)), must(json.Marshal(ours)))
	}
	s.fire(namesakeRule)
	at.parted = true
}

func (s *sequence) compareRequests(p *pod) {
	theirs, ours := p.upstreamInFlight, p.musterInFlight
	if p.parted || !hasRequest(p) || theirs != nil && theirs.compared {
		return
	}
	if theirs != nil && ours != nil && sameRequest(theirs, ours) {
		theirs.compared = true
		s.tell("    upstream sends the same for %s", theirs.call.id)
		s.sizes.requests++
		return
	}
	s.tell("    upstream has %s", theirs)
	d := disagreement{pod: p}
	if theirs != nil {
		d.upstream = theirs.call
	}
	if ours != nil {
		d.muster = ours.call
	}
	if !s.excuse(d, requestRules) {
		s.fail("the requests differ\nupstream: %s\nMuster:   %s", theirs, ours)
	}
	p.parted = true
}

func (s *sequence) compareResults(c *call) {
	if c.pod.parted || c.compared {
		return
	}
	c.compared = true
	if c.upstream.result == c.muster.result {
		s.sizes.results++
		return
	}
	s.tell("    upstream ends %s: %q", c.id, c.upstream.result)
	if !s.excuse(disagreement{c.pod, c, c}, resultRules) {
		s.fail("the results of %s differ\nupstream: %s\nMuster:   %s", c.id, c.upstream.result, c.muster.result)
	}
}

// sameRequest compares all of two requests, but for the UID that Muster adds to a patch.
func sameRequest(theirs, ours *request) bool {
	body := decode[object](theirs.body)
	if theirs.call.isPatch() {
		body["metadata"] = object{"uid": theirs.call.pod.String()}
	}
	return theirs.call == ours.call && theirs.method == ours.method && theirs.path == ours.path &&
		theirs.contentType == ours.contentType && reflect.DeepEqual(body, decode[object](ours.body))
}

func (s *sequence) excuse(d disagreement, rules []callRule) bool {
	index := slices.IndexFunc(rules, func(r callRule) bool { return r.explains(d) })
	if index >= 0 {
		s.fire(rules[index].name)
	}
	return index >= 0
}

func (s *sequence) fire(rule string) {
	s.tell("    rule %s", rule)
	s.fired[rule] = true
}
