//go:build js

// This is the playground's WebAssembly module. It gives its worker the global
// object dxabi, which web/src/worker.ts declares.
package main

import (
	"encoding/json"
	"runtime/debug"
	"syscall/js"
	"testing/fstest"

	"github.com/dxabi/dxabi/cmd/playground/internal/page"
	"github.com/dxabi/dxabi/fast/abi"
)

func main() {
	// The collector shares the worker's one thread, so let it run seldom while the heap is small.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(512 << 20)

	files := fstest.MapFS{}
	clearFiles := func(js.Value, []js.Value) any {
		clear(files)
		return nil
	}
	putFile := func(_ js.Value, args []js.Value) any {
		data := make([]byte, args[1].Length())
		js.CopyBytesToGo(data, args[1])
		files[args[0].String()] = &fstest.MapFile{Data: data}
		return nil
	}
	// A call from JavaScript may not wait for other goroutines, so the answer goes to a callback.
	respond := func(_ js.Value, args []js.Value) any {
		go func() { args[1].Invoke(answer(files, args[0].String())) }()
		return nil
	}
	js.Global().Set("dxabi", map[string]any{"clearFiles": js.FuncOf(clearFiles), "putFile": js.FuncOf(putFile), "respond": js.FuncOf(respond)})
	select {}
}

func answer(files fstest.MapFS, requestJSON string) string {
	var request page.Request
	var text []byte
	err := json.Unmarshal([]byte(requestJSON), &request)
	if err == nil {
		text, err = json.Marshal(page.Respond(files, request))
	}
	if err != nil {
		text, _ = json.Marshal(page.Response{Failed: true, Findings: abi.Diagnostics{{Code: "internal-error", Message: err.Error()}}})
	}
	return string(text)
}
