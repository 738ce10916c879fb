package plugin

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func expectFailedCheck(t *testing.T, err error, log, file string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "unreachable") {
		t.Errorf("the call gives %v, want a trap", err)
	}
	if !regexp.MustCompile(`^muster: a check failed at ` + file + `:\d+\n$`).MatchString(log) {
		t.Errorf("the log has %q, want a place in %s", log, file)
	}
}

func TestModuleIsNotCalledAfterTrap(t *testing.T) {
	const pages = 128 // 8 MiB, which holds the input but no copy of it.
	ctx := t.Context()
	config := wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(pages)
	options := wazero.NewModuleConfig().WithStartFunctions("_initialize")
	module := must(wazero.NewRuntimeWithConfig(ctx, config).InstantiateWithConfig(ctx, readModule("muster.wasm"), options))
	placeOfTrap := func(input string) string {
		length := uint64(len(input))
		copy(view(module, must(module.ExportedFunction("muster_input").Call(ctx, length))[0], length), input)
		if _, err := module.ExportedFunction("muster_call").Call(ctx, length); err == nil {
			t.Fatal("the call did not trap")
		}
		address := must(module.ExportedFunction("muster_failed_check").Call(ctx))[0]
		place, _, _ := strings.Cut(string(view(module, address, 256)), "\x00")
		return place
	}
	if place := placeOfTrap(`{"op":"origin","line":1,"file":"` + strings.Repeat("x", 5<<20) + `"}`); place != "" {
		t.Errorf("a lack of memory is put down to the check at %s", place)
	}
	if place := placeOfTrap("{}"); !regexp.MustCompile(`^wasm/entry/reactor.cc:\d+$`).MatchString(place) {
		t.Errorf("the next call fails at %q", place)
	}
}

// This host forgets to run _start.
func TestPluginLogsFailedCheck(t *testing.T) {
	h, runtime := &host{t: t}, newRuntime(t)
	h.provideImports(runtime)
	options := wazero.NewModuleConfig().WithStartFunctions()
	guest := must(runtime.InstantiateWithConfig(t.Context(), readModule("muster-plugin.wasm"), options))
	_, err := guest.ExportedFunction("score").Call(t.Context())
	expectFailedCheck(t, err, strings.Join(h.log, "\n")+"\n", "wasm/entry/plugin.cc")
}

// This host claims to have read more than the buffer holds.
func TestCommandsPrintFailedCheck(t *testing.T) {
	for _, name := range []string{"muster-stdio.wasm", "muster-sim.wasm"} {
		runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
		wasi := runtime.NewHostModuleBuilder(wasi_snapshot_preview1.ModuleName)
		wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(wasi)
		read := func(_ context.Context, m api.Module, _, _, _, size uint32) uint32 {
			m.Memory().WriteUint32Le(size, 1<<30)
			return 0
		}
		must(wasi.NewFunctionBuilder().WithFunc(read).Export("fd_read").Instantiate(t.Context()))
		var stderr bytes.Buffer
		options := wazero.NewModuleConfig().WithStderr(&stderr)
		_, err := runtime.InstantiateWithConfig(t.Context(), readModule(name), options)
		expectFailedCheck(t, err, stderr.String(), "wasm/stream/files.h")
	}
}
