package plugin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

type object = map[string]any

// A reference is an instance of muster.wasm.
type reference struct {
	t      *testing.T
	module api.Module
}

func startReference(t *testing.T) reference {
	options := wazero.NewModuleConfig().WithStartFunctions("_initialize")
	wasm := readModule("muster.wasm")
	return reference{t, must(newRuntime(t).InstantiateWithConfig(t.Context(), wasm, options))}
}

// send gives the module one message, and returns the scores in its reply, if there is one.
func (r reference) send(message any) (scores map[string]int) {
	call := func(name string, arguments ...uint64) uint64 {
		return must(r.module.ExportedFunction(name).Call(r.t.Context(), arguments...))[0]
	}
	text := must(json.Marshal(message))
	size := uint64(len(text))
	copy(view(r.module, call("muster_input", size), size), text)
	length := call("muster_call", size)
	for line := range bytes.Lines(view(r.module, call("muster_output"), length)) {
		var output struct {
			Out   string
			Value struct{ Scores map[string]int }
		}
		if err := json.Unmarshal(line, &output); err != nil || output.Out == "error" {
			r.t.Fatalf("%s gave %s", text, line)
		}
		if output.Out == "reply" {
			scores = output.Value.Scores
		}
	}
	return scores
}

type generator struct{ *rand.Rand }

func (g generator) quantity(choices ...string) resource.Quantity {
	return resource.MustParse(choices[g.Intn(len(choices))])
}

func (g generator) resources() v1.ResourceList {
	list := v1.ResourceList{}
	if g.Intn(3) > 0 {
		list["cpu"] = g.quantity("0", "1500u", "35m", "250m", "0.7", "1")
	}
	if g.Intn(3) > 0 {
		list["memory"] = g.quantity("0", "12e6", "300M", "128Mi", "1.5Gi")
	}
	if g.Intn(40) == 0 {
		list["example.com/gpu"] = g.quantity("0", "1")
	}
	return list
}

func (g generator) containers(count int) []v1.Container {
	containers := make([]v1.Container, count)
	for i := range containers {
		containers[i].Resources = v1.ResourceRequirements{Requests: g.resources(), Limits: g.resources()}
	}
	return containers
}

func (g generator) pod() *v1.Pod {
	pod := newPod(0)
	pod.Spec = v1.PodSpec{Containers: g.containers(1 + g.Intn(3)), InitContainers: g.containers(g.Intn(3))}
	if g.Intn(4) == 0 {
		pod.Spec.Overhead = g.resources()
	}
	return pod
}

// node makes a node, and load-watcher's metrics for what its annotation says, if it has one.
func (g generator) node(name string, sampled int) (*v1.Node, []object) {
	node := newNode(name, "")
	node.Status.Capacity = v1.ResourceList{"cpu": g.quantity("16", "64"), "memory": g.quantity("64Gi", "1T")}
	if g.Intn(4) > 0 {
		node.Status.Allocatable = v1.ResourceList{"cpu": g.quantity("15500m"), "memory": g.quantity("60Gi")}
	}
	if g.Intn(5) == 0 {
		return node, nil
	}
	var metrics []object
	annotation := object{"at": timeAt(sampled).Format(time.RFC3339)}
	measure := func(field, kind, operator string, most float64) {
		annotation[field] = g.Float64() * most
		metrics = append(metrics, object{"type": kind, "operator": operator, "value": annotation[field]})
	}
	measure("cpu", "CPU", "AVG", 90)
	measure("cpuStd", "CPU", "STD", 20)
	if g.Intn(4) > 0 {
		measure("memory", "Memory", "AVG", 90)
		measure("memoryStd", "Memory", "STD", 20)
	}
	node.Annotations = map[string]string{loadAnnotation: string(must(json.Marshal(annotation)))}
	return node, metrics
}

func TestScoresEqualThoseOfTheModule(t *testing.T) {
	for _, formula := range []string{"TargetLoadPacking", "LoadVariationRiskBalancing"} {
		for seed := range int64(12) {
			t.Run(fmt.Sprint(formula, "/", seed), func(t *testing.T) { compareScores(t, formula, seed) })
		}
	}
}

func compareScores(t *testing.T, formula string, seed int64) {
	g := generator{rand.New(rand.NewSource(seed))}
	settings := object{
		"plugin": formula, "targetUtilization": 20 + g.Intn(60),
		"defaultRequestsMultiplier": 1 + g.Float64(), "safeVarianceMargin": 2 * g.Float64(),
		"safeVarianceSensitivity": 2 * g.Float64(), "maxSampleAgeMs": 120_000,
		"extendedResources": []string{"neutral", "byLoad"}[seed%2],
	}
	h, module := start(t, string(must(json.Marshal(settings)))), startReference(t)
	module.send(object{"op": "configure", "config": object{"scoring": settings}})
	module.send(object{"op": "clock", "now": timeAt(0).UnixMilli()})

	sampled := -50 * int(seed%4) // The last of these is stale.
	_, names := newNodes(20, "")
	measured := object{}
	for _, name := range names {
		node, metrics := g.node(name, sampled)
		h.put(node)
		bare := node.DeepCopy()
		bare.Annotations = nil
		module.send(bare)
		if metrics != nil {
			measured[name] = object{"metrics": metrics}
		}
	}
	module.send(object{"op": "metrics", "data": object{
		"window": object{"end": timeAt(sampled).Unix()}, "data": object{"NodeMetricsMap": measured},
	}})

	for range 60 {
		pod := g.pod()
		want := module.send(object{"op": "score", "id": pod.Name, "pod": pod, "nodes": names, "rank": true})
		for i, got := range h.scores(pod, names...) {
			if got != want[names[i]] {
				t.Fatalf("%s scores %d, want %d, for %v", names[i], got, want[names[i]], &pod.Spec)
			}
		}
		node := names[g.Intn(len(names))]
		h.place(pod, node)
		module.send(object{"op": "assume", "pod": pod, "node": node})
		if g.Intn(4) == 0 {
			h.release(pod, node)
			module.send(object{"op": "forget", "pod": pod})
		}
	}
}
