package upstream

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
)

// A sequence takes the same steps with upstream and with Muster, and compares them after each.
type sequence struct {
	t          *testing.T
	lagging    bool // Otherwise the watch shows each change at once.
	module     *module
	dispatcher *dispatcher
	groups     *groups
	places     []*place
	pods       []*pod
	calls      map[string]*call
	reads      []output // Muster's, yet to be answered.

	story []line
	fired map[string]bool
	sizes *sizes
}

// A line of the story is formatted only if it is read.
type line struct {
	format    string
	arguments []any
}

func newSequence(t *testing.T, sizes *sizes) *sequence {
	s := &sequence{
		t: t, sizes: sizes,
		module: newModule(t), dispatcher: newDispatcher(t), groups: newGroups(),
		calls: map[string]*call{}, fired: map[string]bool{},
	}
	s.send(object{"op": "clock", "now": time.Now().UnixMilli()})
	// Upstream waits for an answer for ever.
	s.send(object{"op": "configure", "config": object{"requestTimeoutMs": time.Hour.Milliseconds()}})
	return s
}

func (s *sequence) tell(format string, arguments ...any) {
	s.story = append(s.story, line{format, arguments})
}

func (s *sequence) String() string {
	var text strings.Builder
	for _, line := range s.story {
		fmt.Fprintf(&text, line.format+"\n", line.arguments...)
	}
	return text.String()
}

func (s *sequence) fail(format string, arguments ...any) {
	s.t.Fatalf("\n%s\n%s", s, fmt.Sprintf(format, arguments...))
}

// step takes one step and what follows from it, and compares the sides.
func (s *sequence) step(take func()) {
	take()
	s.showChanges()
	s.compareCalls()
}

// finish lets every call end, and compares what is left.
func (s *sequence) finish() {
	s.tell("from here on, nothing lags or fails")
	s.lagging = false
	s.step(func() {})
	for {
		s.step(s.dispatch)
		busy := s.podsWhere(hasRequest)
		if len(busy) == 0 {
			break
		}
		for _, p := range busy {
			s.step(func() { s.answer(p, 0) })
		}
	}
	s.compareEnds()
}

func (s *sequence) podsWhere(matches func(*pod) bool) []*pod {
	return slices.DeleteFunc(slices.Clone(s.pods), func(p *pod) bool { return !matches(p) })
}

func hasRequest(p *pod) bool { return p.upstreamInFlight != nil || p.musterInFlight != nil }

func (s *sequence) podOf(v *v1.Pod) *pod {
	return s.pods[slices.IndexFunc(s.pods, func(p *pod) bool { return p.is(v) })]
}

func (s *sequence) create(at *place, v *v1.Pod) {
	s.tell("%s is created as %s in %s", v.UID, at, groupOf(v))
	s.pods = append(s.pods, &pod{place: at, uid: v.UID})
	at.upstream.store(change{pod: roundTrip(v)})
	at.muster.store(change{pod: roundTrip(v)})
}

func (s *sequence) edit(at *place, what string, edit func(*v1.Pod)) {
	s.tell("%s %s", at.muster.stored.UID, what)
	at.upstream.edit(edit)
	at.muster.edit(edit)
}

func (s *sequence) delete(at *place) {
	s.tell("%s is deleted", at.muster.stored.UID)
	at.upstream.store(change{})
	at.muster.store(change{})
}

func (s *sequence) showChanges() {
	for _, at := range s.places {
		for !s.lagging && len(at.upstream.unseen)+len(at.muster.unseen) > 0 {
			s.watch(at, 1)
		}
	}
}

// watch shows up to that many changes as one event, as a new list does.
func (s *sequence) watch(at *place, changes int) {
	if n := min(changes, len(at.upstream.unseen)); n > 0 {
		if _, after := at.upstream.advance(n); after != nil {
			s.dispatcher.sync(after)
		}
	}
	n := min(changes, len(at.muster.unseen))
	if n == 0 {
		return
	}
	if s.lagging {
		s.tell("the watch shows %d of %d changes to %s", n, len(at.muster.unseen), at)
	}
	before, after := at.muster.advance(n)
	if after != nil {
		s.podOf(after).lastSeen = after
		s.send(object{"type": "MODIFIED", "object": after})
	} else if before != nil {
		s.send(object{"type": "DELETED", "object": before})
	}
	s.noteCircumstances()
	s.watchGroups(before, after)
}

func (s *sequence) enqueue(c *call) {
	c.id = fmt.Sprint("c", len(s.calls)+1)
	s.tell("enqueue %s", c)
	c.noteQueue()
	s.calls[c.id] = c
	c.pod.calls = append(c.pod.calls, c)
	c.notePod()
	if !c.pod.parted {
		s.dispatcher.add(c, c.pod.upstream.watched)
	}
	fields := c.fields()
	fields["pod"] = c.pod.ref()
	s.send(object{"op": "enqueue", "id": c.id, "call": fields})
}

// dispatch outwaits any pause before a retry, and sends what is queued. Muster's reads of a pod
// are answered at once, since upstream has none to compare them with.
func (s *sequence) dispatch() {
	s.tell("dispatch")
	for more := true; more; {
		time.Sleep(2 * time.Second) // Of the bubble's clock.
		s.dispatcher.run()
		s.send(object{"op": "tick", "now": time.Now().UnixMilli()})
		more = len(s.reads) > 0
		for _, read := range s.reads {
			at := s.places[slices.IndexFunc(s.places, func(p *place) bool { return p.path() == read.Path })]
			s.respond(read.Request, at.muster.serve(&request{method: read.Method}, false))
		}
		s.reads = nil
	}
}

// answer serves a pod's request on each side, or makes it fail with a status that is not 0.
func (s *sequence) answer(p *pod, fault int) {
	s.tell("answer %s: %s", p, describeFault(fault))
	retry := false
	answer := func(r *request, from *server, progress *progress, foreseen bool) {
		var answer reply
		if fault == 0 || fault == lost {
			answer = from.serve(r, foreseen)
		}
		if fault != 0 {
			answer = failure(fault)
		}
		progress.answers = append(progress.answers, answer.status)
		retry = retry || answer.status < 0 || answer.status >= 400
		r.answer(answer)
	}
	if r := p.upstreamInFlight; r != nil {
		p.upstreamInFlight = nil
		r.call.metNamesake = p.upstream.stored != nil && !p.is(p.upstream.stored)
		answer(r, &p.upstream, &r.call.upstream, false)
		s.dispatcher.collect()
	}
	if r := p.musterInFlight; r != nil {
		p.musterInFlight = nil
		answer(r, &p.muster, &r.call.muster, r.call.foresees(fault))
	}
	// Upstream holds on to a call between its tries, and Muster queues it again.
	if retry {
		s.showChanges()
		s.noteCircumstances()
		s.dispatch()
	}
}

func describeFault(fault int) string {
	switch fault {
	case 0:
		return "served"
	case refused:
		return "the connection is refused"
	case lost:
		return "served, but the answer is lost"
	case timedOut:
		return "it times out unserved"
	}
	return fmt.Sprint(fault, " ", http.StatusText(fault))
}
