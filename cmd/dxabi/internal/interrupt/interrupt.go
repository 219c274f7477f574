// Package interrupt runs cleanups when a signal ends the program.
package interrupt

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

var (
	mutex    sync.Mutex
	cleanups = map[*func()]bool{}
	signals  = make(chan os.Signal, 1)
	listen   = sync.OnceFunc(func() { go func() { end(<-signals) }() })
)

// Defer has cleanup run, on another goroutine, if Ctrl-C, a request to terminate,
// a hangup or a closed pipe ends the program before cancel is called.
func Defer(cleanup func()) (cancel func()) {
	mutex.Lock()
	defer mutex.Unlock()
	listen()
	cleanups[&cleanup] = true
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if !signal.Ignored(s) { // as some are under nohup or in a script's background job
			signal.Notify(signals, s)
		}
	}
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		delete(cleanups, &cleanup)
		if len(cleanups) == 0 {
			signal.Stop(signals)
		}
	}
}

// end runs the cleanups and ends the program. Where it can, it lets the signal itself end the
// process, since only then does a shell stop the loop or script that ran it.
func end(s os.Signal) {
	mutex.Lock() // It is never unlocked, so a goroutine that calls cancel blocks.
	for cleanup := range cleanups {
		(*cleanup)()
	}
	if s != syscall.SIGPIPE { // which Go ignores unless a write raised it
		signal.Stop(signals)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
	}
	const signalled = 128 // shells add this to the signal's number
	os.Exit(signalled + int(s.(syscall.Signal)))
}
