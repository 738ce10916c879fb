package upstream

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// object is a JSON object.
type object = map[string]any

// output has the fields of every kind of output line.
type output struct {
	Out, ID, Code, Message    string
	Result, By                string
	Status, Request           int
	Method, Path, ContentType string
	Body, Value               json.RawMessage
}

var compile = sync.OnceValues(func() (wazero.Runtime, wazero.CompiledModule) {
	dist := cmp.Or(os.Getenv("MUSTER_DIST"), "../../build/dist")
	wasm := must(os.ReadFile(filepath.Join(dist, "share/muster/muster.wasm")))
	runtime := wazero.NewRuntime(context.Background())
	return runtime, must(runtime.CompileModule(context.Background(), wasm))
})

// A module is an instance of the built muster.wasm.
type module struct {
	memory              api.Memory
	input, call, output api.Function
}

func newModule(t *testing.T) *module {
	runtime, compiled := compile()
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize")
	instance := must(runtime.InstantiateModule(context.Background(), compiled, config))
	t.Cleanup(func() { instance.Close(context.Background()) })
	return &module{
		memory: instance.Memory(),
		input:  instance.ExportedFunction("muster_input"),
		call:   instance.ExportedFunction("muster_call"),
		output: instance.ExportedFunction("muster_output"),
	}
}

// send hands the module one message, and returns its output but for `wake`.
func (m *module) send(message object) []output {
	invoke := func(function api.Function, arguments ...uint64) uint32 {
		return uint32(must(function.Call(context.Background(), arguments...))[0])
	}
	text := must(json.Marshal(message))
	m.memory.Write(invoke(m.input, uint64(len(text))), text)
	length := invoke(m.call, uint64(len(text)))
	lines, _ := m.memory.Read(invoke(m.output), length)

	var outputs []output
	for line := range bytes.Lines(lines) {
		if !bytes.HasPrefix(line, []byte(`{"out":"wake"`)) {
			outputs = append(outputs, decode[output](line))
		}
	}
	return outputs
}

// query returns the reply to a query, or its error.
func (m *module) query(what string, arguments object) output {
	arguments["op"], arguments["id"], arguments["what"] = "query", "q", what
	return m.send(arguments)[0]
}

func decode[T any](text []byte) (value T) {
	err := json.Unmarshal(text, &value)
	return must(value, err)
}
