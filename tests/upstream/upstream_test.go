// Package upstream compares the built muster.wasm with Kubernetes' own pod group manager, API
// dispatcher, calls and parsers.
package upstream

import (
	"flag"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
)

const usualSequences = 10_000

var (
	sequences = flag.Uint64("sequences", usualSequences, "run the seeds from 1 to this")
	onlySeed  = flag.Uint64("seed", 0, "run this seed alone, and print its steps")
)

// sizes counts what was found equal.
type sizes struct{ steps, groups, requests, results, finalPods, intents int }

// One goroutine runs at a time, and what it allocates is soon garbage.
func init() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
}

func TestSequences(t *testing.T) {
	compile() // Outside the bubbles.
	play := func(seed uint64, total *sizes) (s *sequence) {
		synctest.Test(t, func(t *testing.T) {
			s = newSequence(t, total)
			s.playAtRandom(seed)
		})
		return s
	}
	var total sizes
	if *onlySeed != 0 {
		t.Logf("\n%s", play(*onlySeed, &total))
		return
	}

	fired := newTally(groupRules...)
	for _, rule := range slices.Concat(requestRules, resultRules) {
		fired[rule.name] = 0
	}
	var plain uint64
	for seed := uint64(1); seed <= *sequences; seed++ {
		s := play(seed, &total)
		for rule := range s.fired {
			fired[rule]++
		}
		if len(s.fired) == 0 {
			plain++
		}
	}
	t.Logf("%d sequences, %d of them with no rule: %+v", *sequences, plain, total)
	fired.report(t)
	if *sequences >= usualSequences {
		fired.requireAll(t)
		if plain <= *sequences/2 {
			t.Error("most sequences must need no rule")
		}
	}
}

// Few seeds come across this.
func TestPatchBehindNeedlessBinding(t *testing.T) {
	compile()
	synctest.Test(t, func(t *testing.T) {
		s := newSequence(t, &sizes{})
		at := &place{namespace: "ml", name: "p"}
		s.places = []*place{at}
		unscheduled := newPod(at, "u1")
		unscheduled.Spec.NodeName = "n1"
		unscheduled.Status.Conditions = []v1.PodCondition{{Type: v1.PodScheduled, Status: v1.ConditionFalse}}
		s.step(func() { s.create(at, unscheduled) })
		s.step(func() { s.enqueue(&call{pod: s.pods[0], node: "n2"}) })
		scheduled := &v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionTrue}
		s.step(func() { s.enqueue(&call{pod: s.pods[0], condition: scheduled}) })
		s.finish()
		if status := at.muster.stored.Status.Conditions[0].Status; status != v1.ConditionTrue {
			t.Errorf("PodScheduled is %s after\n%s", status, s)
		}
	})
}

// A tally says how often each rule has explained a disagreement.
type tally map[string]int

func newTally(rules ...string) tally {
	fired := tally{}
	for _, rule := range rules {
		fired[rule] = 0
	}
	return fired
}

func (fired tally) report(t *testing.T) {
	t.Helper()
	for _, rule := range slices.Sorted(maps.Keys(fired)) {
		t.Logf("%6d  %s", fired[rule], rule)
	}
}

// requireAll fails unless each rule is needed, and documented.
func (fired tally) requireAll(t *testing.T) {
	t.Helper()
	page := strings.ToLower(string(must(os.ReadFile("../../docs/architecture.md"))))
	for rule, times := range fired {
		if !strings.Contains(page, "**"+strings.ToLower(rule)+"**") {
			t.Errorf("the rule %q is not named in docs/architecture.md", rule)
		}
		if times == 0 {
			t.Errorf("the rule %q never fired", rule)
		}
	}
}
