package plugin

import (
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// With this target, a node whose load is n% with the pod on it scores 50+n, up to n = 50.
const halfFull = `{"targetUtilization":50}`

// expectLoad scores a new pod, and checks the load that the plugin sees on each node without it.
func (h *host) expectLoad(created, percent int, nodes ...string) {
	h.t.Helper()
	for i, score := range h.scores(newPod(created), nodes...) {
		if load := score - 51; load != percent {
			h.t.Fatalf("at %d s, %s has a load of %d%%, want %d%%", created, nodes[i], load, percent)
		}
	}
}

func TestFileIsSmall(t *testing.T) {
	if size := len(readModule("muster-plugin.wasm")); size >= 300_000 {
		t.Errorf("the plugin has %d bytes", size)
	}
}

// This wazero runs bulk memory instructions wrongly, but only on some processors.
func TestModulesHaveNoBulkMemoryInstructions(t *testing.T) {
	features := api.CoreFeaturesV2.SetEnabled(api.CoreFeatureBulkMemoryOperations, false)
	config := wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(features)
	runtime := wazero.NewRuntimeWithConfig(t.Context(), config)
	for _, name := range []string{"muster-plugin.wasm", "muster.wasm", "muster-stdio.wasm", "muster-sim.wasm"} {
		if _, err := runtime.CompileModule(t.Context(), readModule(name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestConfigIsBareWrappedOrEmpty(t *testing.T) {
	for config, want := range map[string]int{
		"": 55, " \n": 55, "{}": 55, halfFull: 60, `{"scoring":` + halfFull + "}": 60,
	} {
		h := start(t, config, newNode("a", sample(0, 9)))
		if got := h.scores(newPod(0), "a")[0]; got != want {
			t.Errorf("%q scores %d, want %d", config, got, want)
		}
	}
}

func TestBadConfigStopsTheStart(t *testing.T) {
	for config, want := range map[string]string{
		`{"targetUtilization":400}`:       "guestConfig: targetUtilization: ",
		`{"target":40}`:                   "guestConfig: target: unknown field",
		`{"defaultRequests":{"cpu":"x"}}`: "guestConfig: defaultRequests.cpu: ",
		`{"scoring":{"plugin":"Best"}}`:   "guestConfig: scoring.plugin: ",
		`{"scoring":{},"qps":5}`:          "guestConfig: qps: unknown field",
		`{} {}`:                           "guestConfig: ",
		`targetUtilization: 40`:           "guestConfig: ",
	} {
		_, err := startGuest(t, readModule("muster-plugin.wasm"), config)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", config, err, want)
		}
	}
}

func TestCycleReadsFewObjects(t *testing.T) {
	nodes, names := newNodes(500, sample(0, 10))
	h := start(t, halfFull, nodes...)
	h.expectLoad(0, 10, names...)
	h.podReads, h.nodeReads = 0, 0
	pod := newPod(1)
	h.scores(pod, names...)
	h.place(pod, names[0])
	if h.podReads != 2 || h.nodeReads != 3 {
		t.Errorf("read the pod %d times and %d nodes, want 2 and 3", h.podReads, h.nodeReads)
	}
}

func TestSmallClusterIsReadInEachCycle(t *testing.T) {
	nodes, names := newNodes(16, sample(0, 10))
	h := start(t, halfFull, nodes...)
	h.expectLoad(0, 10, names...)
	for _, node := range nodes {
		node.Annotations[loadAnnotation] = sample(1, 30)
	}
	h.expectLoad(1, 30, names...)
}

func TestChangedAnnotationIsSeen(t *testing.T) {
	for name, c := range map[string]struct{ sampled, created, cycles int }{
		"at once after 15 seconds":           {sampled: 14, created: 15},
		"by a new pod after an idle hour":    {sampled: hour - 10, created: hour},
		"by an old pod after an idle hour":   {sampled: hour - 10},
		"in turn while the clock is stopped": {sampled: 30, cycles: 100/2 - 1},
	} {
		t.Run(name, func(t *testing.T) {
			nodes, names := newNodes(100, sample(0, 10))
			h := start(t, halfFull, nodes...)
			h.expectLoad(0, 10, names...)
			nodes, _ = newNodes(100, sample(c.sampled, 30))
			h.put(nodes...)
			for range c.cycles {
				h.scores(newPod(c.created), names...)
			}
			h.expectLoad(c.created, 30, names...)
		})
	}
}

func TestSampleGoesStale(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(0, 20)), newNode("future", sample(100*hour, 20)))
	h.expectLoad(0, 20, "a", "future")
	h.expectLoad(5*minute, 20, "a", "future")
	h.expectLoad(5*minute+1, 0, "a", "future")
}

func TestReservationCountsUntilCovered(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(0, 10)))
	h.place(newPod(0), "a")
	h.expectLoad(2*minute, 11, "a")
	h.put(newNode("a", sample(59, 10)))
	h.expectLoad(2*minute, 11, "a")
	h.put(newNode("a", sample(60, 10)))
	h.expectLoad(2*minute, 10, "a")
}

func TestSampleAheadOfTheClockCoversOnlyWhatItSaw(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(10*minute, 10)))
	h.place(newPod(0), "a")
	h.expectLoad(0, 11, "a")
	h.put(newNode("a", sample(12*minute, 20))) // It may be from just after the reservation.
	h.expectLoad(0, 21, "a")
	h.put(newNode("a", sample(13*minute, 30)))
	h.expectLoad(0, 30, "a")
}

func TestMisdatedSampleDoesNotKeepAReservation(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(100*hour, 10)))
	h.place(newPod(0), "a")
	h.put(newNode("a", sample(10, 10)))
	h.expectLoad(10, 11, "a")
	h.put(newNode("a", sample(70, 10)))
	h.expectLoad(70, 10, "a")
}

func TestReservationWithoutSampleCountsForAnHour(t *testing.T) {
	h := start(t, halfFull, newNode("a", ""))
	h.place(newPod(0), "a")
	h.expectLoad(0, 1, "a")
	h.expectLoad(hour-1, 1, "a")
	h.expectLoad(hour, 0, "a")
}

func TestUnreserveDuringAnotherCycle(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(0, 10)))
	first, current := newPod(0), newPod(0)
	current.Spec.Containers = slices.Repeat(podContainers, 5)
	h.place(first, "a")
	h.place(newPod(0), "a")
	h.scores(current)
	h.release(first, "a")
	h.release(first, "a")
	h.release(newPod(0), "unknown")
	if got := h.call(h.score, current, "a"); got != 50+10+1+5 {
		t.Errorf("the current pod scores %d", got)
	}
}

func TestReserveWithoutScoringTakesItsOwnPod(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(0, 10)))
	h.scores(newPod(0), "a")
	unscored := newPod(0)
	unscored.Spec.Containers = slices.Repeat(podContainers, 5)
	h.place(unscored, "a")
	h.expectLoad(0, 15, "a")
}

func TestClockRecoversFromAPodOfTheFuture(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(0, 20)))
	h.expectLoad(0, 20, "a")
	h.expectLoad(1000*hour, 0, "a")
	h.expectLoad(1, 0, "a")
	h.expectLoad(2, 0, "a")
	h.expectLoad(3, 20, "a")
}

func TestBacklogDoesNotTurnTheClockBack(t *testing.T) {
	h := start(t, halfFull, newNode("a", sample(5*hour, 20)))
	h.place(newPod(5*hour), "a")
	for created := range 10 {
		h.expectLoad(created, 21, "a")
	}
}

func TestBadAnnotationCountsAsAbsentAndIsLoggedOnce(t *testing.T) {
	bad := []string{"hot", "null", `{"cpu":20}`, `{"at":"noon"}`, sample(0, -1), "\xff\x00",
		`{"x":` + strings.Repeat("[", 200_000)}
	for good, n := sample(0, 20), 1; n < len(good); n++ {
		bad = append(bad, good[:n])
	}
	h := start(t, halfFull)
	for _, annotation := range bad {
		h.put(newNode("a", sample(0, 20)))
		h.expectLoad(0, 20, "a")
		h.put(newNode("a", annotation))
		h.log = nil
		h.expectLoad(0, 0, "a")
		h.expectLoad(0, 0, "a")
		if len(h.log) != 1 || !strings.Contains(h.log[0], "of node a: ") {
			t.Errorf("%.40q logs %q", annotation, h.log)
		}
	}
}

func TestLargeObjects(t *testing.T) {
	for size, want := range map[int]int{2 << 20: 71, 5 << 20: 0} {
		padding := map[string]string{"padding": strings.Repeat("x", size)}
		pod, node := newPod(0), newNode("large", sample(0, 20))
		pod.Labels, node.Labels = padding, padding
		h := start(t, halfFull, node, newNode("a", sample(0, 20)))
		got := append(h.scores(newPod(0), "large", "gone"), h.scores(pod, "a")...)
		if !slices.Equal(got, []int{want, 0, want}) {
			t.Errorf("with %d bytes, the scores are %v", size, got)
		}
		h.place(pod, "a")
		h.release(pod, "a")
		h.place(newPod(0), "large")
		h.expectLoad(0, 20, "a")
	}
}
