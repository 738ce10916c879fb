// Queues two status patches for one pod, and prints the one request that they become.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

type object = map[string]any

// output has the fields of an output line that this example reads.
type output struct {
	Out, ID, Result, By, Method, Path, Message string
	Body                                       json.RawMessage
}

// muster is one instance of muster.wasm, for one goroutine at a time.
type muster struct{ api.Module }

func load(ctx context.Context, runtime wazero.Runtime, path string) (*muster, error) {
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	config := wazero.NewModuleConfig().WithStartFunctions("_initialize")
	module, err := runtime.InstantiateWithConfig(ctx, wasm, config)
	if err != nil {
		return nil, err
	}
	m := &muster{module}
	if version, err := m.invoke(ctx, "muster_abi_version"); err != nil || version>>16 != 1 {
		return nil, errors.Join(fmt.Errorf("%s does not speak ABI 1", path), err)
	}
	return m, nil
}

func (m *muster) invoke(ctx context.Context, name string, arguments ...uint64) (uint32, error) {
	function := m.ExportedFunction(name)
	if function == nil {
		return 0, fmt.Errorf("the module does not export %s", name)
	}
	results, err := function.Call(ctx, arguments...)
	if err != nil {
		return 0, err
	}
	return api.DecodeU32(results[0]), nil
}

func (m *muster) send(ctx context.Context, messages ...object) ([]output, error) {
	var text bytes.Buffer
	for _, message := range messages {
		if err := json.NewEncoder(&text).Encode(message); err != nil {
			return nil, err
		}
	}
	address, err := m.invoke(ctx, "muster_input", uint64(text.Len()))
	if err != nil {
		return nil, err
	}
	if address == 0 || !m.Memory().Write(address, text.Bytes()) {
		return nil, errors.New("the messages are over the size limit")
	}
	length, err := m.invoke(ctx, "muster_call", uint64(text.Len()))
	if err != nil {
		return nil, err
	}
	if address, err = m.invoke(ctx, "muster_output"); err != nil {
		return nil, err
	}
	lines, ok := m.Memory().Read(address, length)
	if !ok {
		return nil, errors.New("the output is outside the module's memory")
	}
	var outputs []output
	for line := range bytes.Lines(lines) {
		var each output
		if err := json.Unmarshal(line, &each); err != nil {
			return nil, err
		}
		outputs = append(outputs, each)
	}
	return outputs, nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run . MUSTER_WASM")
	}
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	defer runtime.Close(ctx)
	m, err := load(ctx, runtime, os.Args[1])
	if err != nil {
		log.Fatal(err)
	}

	const now int64 = 1_700_000_000_000 // Unix milliseconds. The module has no clock of its own.
	pod := object{"namespace": "ml", "name": "train-0", "uid": "u1"}
	patch := func(field string, value any) object {
		return object{"type": "pod_status_patch", "pod": pod, field: value}
	}
	unschedulable := object{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
	outputs, err := m.send(ctx,
		object{"op": "clock", "now": now},
		object{"op": "enqueue", "id": "first", "call": patch("conditions", []object{unschedulable})},
		object{"op": "enqueue", "id": "second", "call": patch("nominatedNodeName", "n1")},
		object{"op": "tick", "now": now})
	if err != nil {
		log.Fatal(err)
	}
	for _, each := range outputs {
		switch each.Out {
		case "finished":
			fmt.Println(each.ID, each.Result, "by", each.By)
		case "request":
			fmt.Printf("%s %s\n%s\n", each.Method, each.Path, each.Body)
		case "error":
			log.Fatal(each.Message)
		}
	}
}
