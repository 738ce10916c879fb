// Package plugin tests muster-plugin.wasm from a stand-in for kube-scheduler-wasm-extension.
package plugin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	v1 "k8s.io/api/core/v1"
)

var compiled = wazero.NewCompilationCache()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readModule(name string) []byte {
	dist := cmp.Or(os.Getenv("MUSTER_DIST"), "../../build/dist")
	return must(os.ReadFile(filepath.Join(dist, "share/muster", name)))
}

func newRuntime(t testing.TB) wazero.Runtime {
	config := wazero.NewRuntimeConfig().WithCompilationCache(compiled)
	return wazero.NewRuntimeWithConfig(t.Context(), config)
}

// A host runs one guest. A trap, or any status but success, fails the test.
type host struct {
	t      testing.TB
	config string
	nodes  map[string]*v1.Node

	log                 []string
	podReads, nodeReads int

	lock                                sync.Mutex
	guest                               api.Module
	prescore, score, reserve, unreserve api.Function
	stack                               [1]uint64
}

// The arguments of one extension point, which the guest has to ask for.
type arguments struct {
	pod  *v1.Pod
	node string
}

type argumentsKey struct{}

func argumentsOf(ctx context.Context) *arguments { return ctx.Value(argumentsKey{}).(*arguments) }

// start runs the plugin in a cluster of those nodes.
func start(t testing.TB, config string, nodes ...*v1.Node) *host {
	return must(startGuest(t, readModule("muster-plugin.wasm"), config, nodes...))
}

// startGuest's error includes what the guest printed.
func startGuest(t testing.TB, wasm []byte, config string, nodes ...*v1.Node) (*host, error) {
	h := &host{t: t, config: config, nodes: map[string]*v1.Node{}}
	h.put(nodes...)
	runtime := newRuntime(t)
	h.provideImports(runtime)
	var stderr bytes.Buffer
	options := wazero.NewModuleConfig().WithStderr(&stderr)
	guest, err := runtime.InstantiateWithConfig(t.Context(), wasm, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", &stderr, err)
	}
	t.Cleanup(func() { guest.Close(context.Background()) })
	h.guest = guest
	h.prescore, h.score = guest.ExportedFunction("prescore"), guest.ExportedFunction("score")
	h.reserve, h.unreserve = guest.ExportedFunction("reserve"), guest.ExportedFunction("unreserve")
	return h, nil
}

func (h *host) provideImports(runtime wazero.Runtime) {
	ctx := h.t.Context()
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	i32s := func(n int) []api.ValueType { return bytes.Repeat([]byte{api.ValueTypeI32}, n) }
	export := func(to wazero.HostModuleBuilder, name string, in, out int, f api.GoModuleFunc) {
		to.NewFunctionBuilder().WithGoModuleFunction(f, i32s(in), i32s(out)).Export(name)
	}
	scheduler := runtime.NewHostModuleBuilder("k8s.io/scheduler")
	objects := runtime.NewHostModuleBuilder("k8s.io/api")
	klog := runtime.NewHostModuleBuilder("k8s.io/klog")

	export(scheduler, "get_config", 2, 1, func(_ context.Context, m api.Module, s []uint64) {
		s[0] = giveString(m, h.config, s[0], s[1])
	})
	export(scheduler, "currentNodeName", 2, 1, func(ctx context.Context, m api.Module, s []uint64) {
		s[0] = giveString(m, argumentsOf(ctx).node, s[0], s[1])
	})
	export(scheduler, "currentPod", 2, 1, func(ctx context.Context, m api.Module, s []uint64) {
		h.podReads++
		s[0] = giveObject(m, argumentsOf(ctx).pod, s[0], s[1])
	})
	export(objects, "node", 4, 1, func(_ context.Context, m api.Module, s []uint64) {
		h.nodeReads++
		s[0] = giveObject(m, h.nodes[string(view(m, s[0], s[1]))], s[2], s[3])
	})
	export(klog, "log", 3, 0, func(_ context.Context, m api.Module, s []uint64) {
		h.log = append(h.log, string(view(m, s[1], s[2])))
	})
	for _, module := range []wazero.HostModuleBuilder{scheduler, objects, klog} {
		must(module.Instantiate(ctx))
	}
}

func view(m api.Module, address, length uint64) []byte {
	memory, ok := m.Memory().Read(uint32(address), uint32(length))
	if !ok {
		panic("the guest named bytes outside its memory")
	}
	return memory
}

// A getter returns its value's length, and writes the value only if it fits.
func giveString(m api.Module, text string, buffer, limit uint64) uint64 {
	if len(text) <= int(uint32(limit)) {
		copy(view(m, buffer, limit), text)
	}
	return uint64(len(text))
}

type protobufMessage interface {
	Size() int
	MarshalToSizedBuffer([]byte) (int, error)
}

func giveObject(m api.Module, object protobufMessage, buffer, limit uint64) uint64 {
	size := object.Size()
	if size > 0 && size <= int(uint32(limit)) {
		must(object.MarshalToSizedBuffer(view(m, buffer, uint64(size))))
	}
	return uint64(size)
}

// put adds or replaces nodes. Like the real host, it does not tell the guest.
func (h *host) put(nodes ...*v1.Node) {
	for _, node := range nodes {
		h.nodes[node.Name] = node
	}
}

// call takes a context and a lock each time, as the real host does, for the sake of the benchmark.
func (h *host) call(function api.Function, pod *v1.Pod, node string) (score int) {
	ctx := context.WithValue(context.Background(), argumentsKey{}, &arguments{pod, node})
	h.lock.Lock()
	defer h.lock.Unlock()
	if err := function.CallWithStack(ctx, h.stack[:]); err != nil {
		h.t.Fatal(err)
	}
	if status := uint32(h.stack[0]); status != 0 && function != h.unreserve {
		h.t.Fatalf("%s gave status %d", function.Definition().ExportNames(), status)
	}
	return int(h.stack[0] >> 32)
}

// scores begins the pod's cycle and scores those nodes.
func (h *host) scores(pod *v1.Pod, nodes ...string) []int {
	h.call(h.prescore, pod, "")
	scores := make([]int, len(nodes))
	for i, node := range nodes {
		scores[i] = h.call(h.score, pod, node)
	}
	return scores
}

func (h *host) place(pod *v1.Pod, node string) { h.call(h.reserve, pod, node) }

func (h *host) release(pod *v1.Pod, node string) {
	before := h.nodeReads
	h.call(h.unreserve, pod, node)
	if h.nodeReads != before {
		h.t.Fatal("unreserve read a node, which would race with the scheduler")
	}
}
