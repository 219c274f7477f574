// Playground builds dxabi's web page, and serves it or writes it out for any static
// host. It runs in a checkout, and needs Node.js and npm. See docs/playground.md.
//
//	go run ./cmd/playground [-addr HOST:PORT | -o FOLDER]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// These are Brotli qualities. The higher one takes about half a minute, which is not worth it on localhost.
const qualityToServe, qualityToPublish = 2, 10

func main() {
	log.SetFlags(0)
	log.SetPrefix("playground: ")
	address := flag.String("addr", "localhost:8080", "serve the page at `HOST:PORT`")
	output := flag.String("o", "", "write the page's files into `FOLDER`, and serve nothing")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	err := run(*address, *output)
	if err != nil {
		log.Fatal(err)
	}
}

func run(address, output string) error {
	source, err := goOutput("list", "-f", "{{.Dir}}", "github.com/dxabi/dxabi/cmd/playground")
	if err != nil {
		return fmt.Errorf("run this in a checkout of dxabi: %w", err)
	}
	if output != "" {
		return build(source, output, qualityToPublish)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	output = filepath.Join(source, "web", "dist")
	log.Print("building the page, which takes a minute or two the first time")
	err = build(source, output, qualityToServe)
	if err != nil {
		return err
	}
	fmt.Printf("The playground is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: http.FileServer(http.Dir(output)), ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}

func goOutput(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// build writes the whole site into a folder.
func build(source, output string, quality int) error {
	_, err := exec.LookPath("npm")
	if err != nil {
		return errors.New("the page is bundled with Node.js and npm, and npm is not on the PATH")
	}
	output, err = filepath.Abs(output)
	if err != nil {
		return err
	}
	goRoot, err := goOutput("env", "GOROOT")
	if err != nil {
		return err
	}
	web, module := filepath.Join(source, "web"), filepath.Join(output, "dxabi.bin")
	steps := []*exec.Cmd{
		exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"),
		exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", module, "../wasm"),
		exec.Command("node", "bundle.js", output, goRoot, strconv.Itoa(quality)),
	}
	if isInstalled(web) {
		steps = steps[1:]
	}
	os.Remove(module) // The go command refuses to replace a file that is not a program.
	for _, cmd := range steps {
		cmd.Dir, cmd.Stdout, cmd.Stderr = web, os.Stderr, os.Stderr
		cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		err := cmd.Run()
		if err != nil {
			return fmt.Errorf("%s: %w", cmd, err)
		}
	}
	return nil
}

// isInstalled reports whether npm has installed packages since the lock file last changed.
func isInstalled(web string) bool {
	lock, err1 := os.Stat(filepath.Join(web, "package-lock.json"))
	installed, err2 := os.Stat(filepath.Join(web, "node_modules", ".package-lock.json"))
	return err1 == nil && err2 == nil && !installed.ModTime().Before(lock.ModTime())
}
