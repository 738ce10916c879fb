package plugin

import (
	"fmt"
	"slices"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
)

// emptyGuest assembles a module with the plugin's extension points, which do nothing.
func emptyGuest() []byte {
	const i32, i64, function, memory, i32Const, i64Const, end = 0x7F, 0x7E, 0, 2, 0x41, 0x42, 0x0B
	sized := func(content ...byte) []byte { return append([]byte{byte(len(content))}, content...) }
	section := func(id byte, items ...[]byte) []byte {
		content := append([]byte{byte(len(items))}, slices.Concat(items...)...)
		return append([]byte{id}, sized(content...)...)
	}
	returning := func(results ...byte) []byte { return append([]byte{0x60, 0}, sized(results...)...) }
	export := func(name string, kind, index byte) []byte { return append(sized([]byte(name)...), kind, index) }
	return slices.Concat(
		[]byte("\x00asm\x01\x00\x00\x00"),
		section(1, returning(i32), returning(i64)), // Types.
		section(3, []byte{0}, []byte{1}),           // The type of each function.
		section(5, []byte{0, 1}),                   // A memory of one page.
		section(7, export("memory", memory, 0), export("prescore", function, 0),
			export("reserve", function, 0), export("score", function, 1)),
		section(10, sized(0, i32Const, 0, end), sized(0, i64Const, 0, end)), // Code.
	)
}

// BenchmarkCycle times whole cycles over 500 nodes, of the plugin and an empty guest by turns. Pods
// come 20 a second, and each node gets a new sample every 30 seconds.
func BenchmarkCycle(b *testing.B) {
	const podsPerSecond, warmUp = 20, 2000
	nodes, names := newNodes(500, sample(0, 20))
	for _, node := range nodes {
		for i := range 25 { // Images are most of a real node's bytes.
			image := v1.ContainerImage{Names: []string{fmt.Sprintf("example.com/app@sha256:%064d", i)}}
			node.Status.Images = append(node.Status.Images, image)
		}
	}
	hosts := []*host{start(b, "", nodes...), must(startGuest(b, emptyGuest(), "", nodes...))}
	times := make([][]float64, len(hosts))
	for cycle := range warmUp + b.N {
		now := cycle / podsPerSecond
		if turn := cycle % (30 * podsPerSecond); turn < len(nodes) {
			nodes[turn].Annotations[loadAnnotation] = sample(now, 20)
		}
		pod := newPod(now)
		for i, h := range hosts {
			began := time.Now()
			h.scores(pod, names...)
			h.place(pod, names[cycle%len(names)])
			times[i] = append(times[i], float64(time.Since(began))/float64(len(names)))
		}
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all[warmUp:]))[b.N/2] }
	plugin, empty := median(times[0]), median(times[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(plugin, "plugin-ns/node")
	b.ReportMetric(empty, "empty-ns/node")
	b.ReportMetric(plugin/empty, "ratio")
}
