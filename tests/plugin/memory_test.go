package plugin

import (
	"fmt"
	"testing"

	v1 "k8s.io/api/core/v1"
)

// Node names never repeat and no sample covers a pod, so only the plugin's limits free anything.
func TestMemoryStaysFlat(t *testing.T) {
	for name, c := range map[string]struct {
		cycles, cyclesPerSecond, cyclesPerNode int
		nodesStay                              bool
	}{
		"nodes come and go":  {cycles: 1_000_000, cyclesPerSecond: 100, cyclesPerNode: 10},
		"the clock is stuck": {cycles: 200_000, cyclesPerSecond: 1e9, cyclesPerNode: 10},
		"nodes only come":    {cycles: 120_000, cyclesPerSecond: 100, cyclesPerNode: 1, nodesStay: true},
	} {
		t.Run(name, func(t *testing.T) {
			const window = 50
			h := start(t, "")
			nameOf := func(n int) string { return fmt.Sprint("node-", n) }
			var warm uint32
			for cycle := range c.cycles {
				newest := cycle / c.cyclesPerNode
				if cycle%c.cyclesPerNode == 0 {
					h.put(newNode(nameOf(newest), ""))
					if !c.nodesStay {
						delete(h.nodes, nameOf(newest-window))
					}
				}
				pod, node := newPod(cycle/c.cyclesPerSecond), nameOf(newest)
				h.scores(pod, node)
				h.place(pod, node)
				if cycle == c.cycles/2 {
					warm = h.guest.Memory().Size()
				}
			}
			size := h.guest.Memory().Size()
			t.Logf("%d bytes halfway, %d at the end", warm, size)
			if size > warm+warm/20 || size > 32<<20 {
				t.Error("the memory has grown")
			}
		})
	}
}

func TestReservationsAreLimitedWhileTheClockIsStuck(t *testing.T) {
	h := start(t, `{"targetUtilization":50,"defaultRequests":{"cpu":"10m"}}`, newNode("a", ""))
	for range 1000 {
		pod := newPod(0)
		pod.Spec.Containers = []v1.Container{{Name: "main"}}
		h.place(pod, "a")
	}
	h.expectLoad(0, 26, "a") // 256 pods of 0.1% each.
	for range 50_000 {
		h.scores(newPod(0))
	}
	h.expectLoad(0, 0, "a")
}
