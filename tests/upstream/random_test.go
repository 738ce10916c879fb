package upstream

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// hazards are the kinds of step that can lead to a documented difference. Most sequences have few
// or none, so that they run to their end with no rule, and some have most of them at once.
type hazards struct {
	Lag         bool // The watch falls behind.
	Overlap     bool // A call comes while another of its pod is under way.
	Faults      bool // Any failure, at any time.
	Types       bool // Patches have conditions of several types.
	Churn       bool // Other clients change a pod that has calls, and pods finish.
	Late        bool // A pod is scheduled after it was bound or deleted.
	Generations bool
}

func rollHazards(d dice) hazards {
	odds := pick(d, 2, 5, 20, 20)
	roll := func() bool { return d.oneIn(odds) }
	return hazards{roll(), roll(), roll(), roll(), roll(), roll(), roll()}
}

// Groups whose names are equal if their parts are joined.
var workloadRefs = []*v1.WorkloadReference{
	{Name: "w", PodGroup: "a", PodGroupReplicaKey: "b"},
	{Name: "w", PodGroup: "a-b"},
	{Name: "w-a", PodGroup: "b"},
	{Name: "w", PodGroup: "a"},
	nil,
}

var conditionTypes = []v1.PodConditionType{v1.PodScheduled, v1.PodScheduled, v1.DisruptionTarget, "example.com/Gate"}

// An author makes up a sequence's steps, each in view of what has happened so far.
type author struct {
	dice
	hazards
	s         *sequence
	usualType v1.PodConditionType
	usualRef  *v1.WorkloadReference
}

func (s *sequence) playAtRandom(seed uint64) {
	d := newDice(seed)
	a := author{d, rollHazards(d), s, pick(d, conditionTypes...), pick(d, workloadRefs[:4]...)}
	s.lagging = a.Lag
	s.tell("make test-upstream SEED=%d", seed)
	s.tell("hazards: %+v", a.hazards)
	for i := range 1 + a.IntN(3) {
		s.places = append(s.places, &place{namespace: "ml", name: fmt.Sprint("p", i)})
	}
	if a.oneIn(4) {
		s.places = append(s.places, &place{namespace: "other", name: "p0"})
	}
	moves := slices.Concat(
		slices.Repeat([]func() func(){a.patch}, 8),
		slices.Repeat([]func() func(){a.answer, a.watch}, 6),
		slices.Repeat([]func() func(){a.dispatch, a.create}, 4),
		slices.Repeat([]func() func(){a.assume, a.edit}, 2),
		[]func() func(){a.bind, a.delete},
	)
	for steps := 8 + a.IntN(26); steps > 0; {
		if take := pick(d, moves...)(); take != nil {
			s.step(take)
			s.sizes.steps++
			steps--
		}
	}
	s.finish()
}

// Each move returns a step, or nil if it has none to offer now.

func (a *author) create() func() {
	at := pick(a.dice, a.s.places...)
	if at.muster.stored != nil {
		return nil
	}
	pod := newPod(at, fmt.Sprint("u", len(a.s.pods)+1))
	pod.Spec.WorkloadRef = pick(a.dice, a.usualRef, a.usualRef, pick(a.dice, workloadRefs...))
	if a.Generations || a.oneIn(2) {
		pod.Generation = 1
	}
	if a.oneIn(3) {
		pod.Status.Conditions = []v1.PodCondition{*a.condition(a.usualType)}
		pod.Status.Conditions[0].ObservedGeneration = pod.Generation
	}
	switch a.IntN(10) {
	case 0:
		bind(pod, a.node())
	case 1:
		pod.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "example.com/wait"}}
	}
	return func() { a.s.create(at, pod) }
}

// storedPlace picks a place whose pod another client may change.
func (a *author) storedPlace() *place {
	at := pick(a.dice, a.s.places...)
	if at.muster.stored == nil || !a.Churn && a.s.podOf(at.muster.stored).hasCall((*call).isOpen) {
		return nil
	}
	return at
}

func (a *author) delete() func() {
	if at := a.storedPlace(); at != nil {
		return func() { a.s.delete(at) }
	}
	return nil
}

func (a *author) edit() func() {
	at := pick(a.dice, a.s.places...)
	if at.muster.stored == nil {
		return nil
	}
	what, edit := a.statusEdit()
	if a.oneIn(2) {
		if at = a.storedPlace(); at == nil {
			return nil
		}
		what, edit = a.lifecycleEdit()
	}
	return func() { a.s.edit(at, what, edit) }
}

func (a *author) statusEdit() (string, func(*v1.Pod)) {
	if a.oneIn(4) {
		return "loses its nomination", func(pod *v1.Pod) { pod.Status.NominatedNodeName = "" }
	}
	condition := a.condition(pick(a.dice, v1.PodReady, v1.PodInitialized, a.usualType))
	return fmt.Sprintf("gets the condition %s", must(json.Marshal(condition))), func(pod *v1.Pod) {
		own := condition.DeepCopy()
		own.ObservedGeneration = pod.Generation
		podutil.UpdatePodCondition(&pod.Status, own)
	}
}

func (a *author) lifecycleEdit() (string, func(*v1.Pod)) {
	switch roll := a.IntN(8); {
	case roll < 4 && a.Generations:
		return "gets a new generation", func(pod *v1.Pod) { pod.Generation++ }
	case roll == 4:
		node := a.node()
		return "is bound to " + node + " by another client, if it can be", func(pod *v1.Pod) {
			if isBindable(pod) {
				bind(pod, node)
			}
		}
	case roll == 5:
		return "starts to terminate", func(pod *v1.Pod) { pod.DeletionTimestamp = &metav1.Time{Time: time.Now()} }
	case roll == 6 && a.Churn:
		phase := pick(a.dice, v1.PodFailed, v1.PodSucceeded)
		return "ends as " + string(phase), func(pod *v1.Pod) { pod.Status.Phase = phase }
	}
	return "loses any gates", func(pod *v1.Pod) { pod.Spec.SchedulingGates = nil }
}

func (a *author) watch() func() {
	at := pick(a.dice, a.s.places...)
	if len(at.muster.unseen) == 0 {
		return nil
	}
	changes := pick(a.dice, 1, 1, len(at.muster.unseen))
	return func() { a.s.watch(at, changes) }
}

// podWhere picks a pod that matches, or nil.
func (a *author) podWhere(matches func(*pod) bool) *pod {
	if pods := a.s.podsWhere(matches); len(pods) > 0 {
		return pick(a.dice, pods...)
	}
	return nil
}

func (a *author) assume() func() {
	p := a.podWhere(func(p *pod) bool {
		return p.lastSeen != nil && (a.Late || !p.gone() && !isBound(p.lastSeen) && schedulerSees(p.lastSeen))
	})
	if p == nil {
		return nil
	}
	node := pick(a.dice, "", "n1", "n2")
	return func() { a.s.assume(p, node) }
}

func (a *author) patch() func() {
	p := a.podWhere(func(p *pod) bool { return !p.gone() })
	if p == nil {
		return nil
	}
	c := &call{pod: p}
	if !a.oneIn(4) {
		c.condition = a.condition(a.usualType)
		if a.Types {
			c.condition.Type = pick(a.dice, conditionTypes...)
		}
		// Saying the same again is what a scheduler mostly does.
		if _, shown := podutil.GetPodCondition(&p.lastSeen.Status, c.condition.Type); shown != nil && a.oneIn(3) {
			c.condition = shown.DeepCopy()
		}
		c.condition.ObservedGeneration = p.lastSeen.Generation
	}
	if a.oneIn(2) {
		node := pick(a.dice, "", "n1", "n2")
		c.nomination = &node
	}
	return a.offer(c)
}

func (a *author) bind() func() {
	p := a.podWhere(func(p *pod) bool { return !p.gone() && (a.Late || !isBound(p.lastSeen)) })
	if p == nil {
		return nil
	}
	return a.offer(&call{pod: p, node: a.node()})
}

func (a *author) offer(c *call) func() {
	late := isBound(c.pod.lastSeen) && (c.failsScheduling() || c.nominates())
	if late && !a.Late || !a.Overlap && overlaps(c) {
		return nil
	}
	return func() { a.s.enqueue(c) }
}

// overlaps says whether a call would meet one of its type in flight, or bring about a patch that a
// binding does not simply replace.
func overlaps(c *call) bool {
	outlives := func(patch *call) bool {
		return patch.condition != nil && !patch.failsScheduling() || patch.nomination != nil && !patch.nominates()
	}
	return c.pod.hasCall(func(other *call) bool {
		if !other.isOpen() {
			return false
		}
		if other.isPatch() == c.isPatch() {
			return other.muster.tries > 0 || c.pod.hasBothTypesOpen()
		}
		return !isBindable(c.pod.lastSeen) || outlives(c) ||
			other.muster.tries == 0 && slices.ContainsFunc(other.withAbsorbed(), outlives)
	})
}

func (a *author) dispatch() func() {
	waits := func(c *call) bool { return c.isOpen() && c.muster.tries == 0 }
	if a.podWhere(func(p *pod) bool { return p.hasCall(waits) }) == nil {
		return nil
	}
	return a.s.dispatch
}

func (a *author) answer() func() {
	p := a.podWhere(hasRequest)
	if p == nil {
		return nil
	}
	fault := 0
	if r := p.musterInFlight; r != nil {
		fault = a.fault(r.call)
	}
	return func() { a.s.answer(p, fault) }
}

func (a *author) fault(c *call) int {
	// A failure tends to repeat, or no call would ever run out of tries.
	if last := c.muster.lastAnswer(); last != 0 && last != http.StatusConflict && !a.oneIn(3) {
		return last
	}
	switch {
	case a.Overlap && c.pod.hasCall(func(other *call) bool { return other.behind == c }) && a.oneIn(3):
		return http.StatusForbidden
	case a.Faults && a.oneIn(3):
		return pick(a.dice, refused, lost, lost, timedOut, http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout,
			http.StatusConflict, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway)
	case !a.oneIn(6) || !a.Overlap && c.pod.hasBothTypesOpen():
		return 0
	case c.isBinding():
		return pick(a.dice, http.StatusForbidden, http.StatusTooManyRequests)
	}
	return pick(a.dice, refused, http.StatusForbidden, http.StatusTooManyRequests,
		http.StatusInternalServerError, http.StatusServiceUnavailable)
}

func (a *author) node() string { return pick(a.dice, "n1", "n2") }

func (a *author) condition(of v1.PodConditionType) *v1.PodCondition {
	condition := &v1.PodCondition{
		Type:    of,
		Status:  pick(a.dice, v1.ConditionFalse, v1.ConditionFalse, v1.ConditionFalse, v1.ConditionTrue, v1.ConditionUnknown),
		Reason:  pick(a.dice, "", "Unschedulable", "Unschedulable", "SchedulerError"),
		Message: pick(a.dice, "", "a", "a", "b", "0/3 <nodes> & \"é\" \\\n\u2028😀"),
	}
	if a.oneIn(8) {
		condition.LastProbeTime = metav1.Unix(int64(900_000_000+a.IntN(2)), 0)
	}
	if a.oneIn(8) {
		condition.LastTransitionTime = metav1.Unix(800_000_000, 0) // Which both sides must ignore.
	}
	return condition
}

func (p *pod) hasBothTypesOpen() bool {
	return p.hasCall(func(c *call) bool { return c.isOpen() && c.isBinding() }) &&
		p.hasCall(func(c *call) bool { return c.isOpen() && c.isPatch() })
}
