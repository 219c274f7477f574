package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hostgen"
)

// codeStale is the code of the findings of gen --check.
const codeStale abi.Code = "stale-output"

// updateGenerated writes those of files that changed, and removes the files that an
// earlier --split wrote and this one does not. With --check it only reports them.
func (a *app) updateGenerated(f *genFlags, files []hostgen.File) error {
	var stale abi.Diagnostics
	report := func(path, message string) {
		stale = append(stale, abi.Diagnostic{Code: codeStale, Pos: abi.Position{File: path}, Message: message, Fix: "run the same command without --check"})
	}
	if f.Split && !f.check {
		if err := os.MkdirAll(f.Output, 0o777); err != nil {
			return err
		}
	}
	f.written = nil
	for _, file := range files {
		path := f.Output
		if f.Split {
			path = filepath.Join(f.Output, file.Name)
		}
		f.written = append(f.written, path)
		old, err := readGenerated(path)
		switch {
		case err == nil && bytes.Equal(old, file.Source):
		case err == nil && f.Split && !isSplitFile(old):
			return abi.Diagnostics{{Code: codeStale, Pos: abi.Position{File: path},
				Message: "gen --split would replace this file, and did not write it", Fix: "move the file, or give -o a folder of its own"}}
		case !f.check:
			if err := a.writeFile(path, file.Source); err != nil {
				return err
			}
		case err == nil:
			report(path, "the file is out of date")
		case errors.Is(err, fs.ErrNotExist):
			report(path, "the file does not exist")
		default:
			return err
		}
	}
	for _, path := range leftOver(f) {
		if f.check {
			report(path, "the file is no longer generated")
		} else if err := os.Remove(path); err != nil {
			return err
		}
	}
	return stale.Err()
}

// leftOver lists the files in the folder of --split that it wrote in an earlier run,
// in this language, and does not write now.
func leftOver(f *genFlags) (paths []string) {
	if !f.Split {
		return nil
	}
	entries, _ := os.ReadDir(f.Output) // If that fails, each file was reported as missing.
	for _, entry := range entries {
		path := filepath.Join(f.Output, entry.Name())
		if filepath.Ext(path) != filepath.Ext(f.written[0]) || slices.Contains(f.written, path) {
			continue
		}
		// Where letter case does not count, a current file may be listed under an old name.
		text, err := readGenerated(path)
		if err == nil && isSplitFile(text) && !slices.ContainsFunc(f.written, func(current string) bool { return sameFile(current, path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isSplitFile(text []byte) bool {
	const openingComment = 400 // bytes
	return bytes.Contains(text[:min(len(text), openingComment)], []byte(hostgen.SplitMark))
}

// readGenerated reads a file as gen wrote it, even if a checkout changed its line
// ends. It does not read a device or pipe, which might never end.
func readGenerated(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if path == "-" || err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	data, err := (&input.Files{FS: disk{}}).Read(path) // not through the run's files, since it is no input
	return bytes.ReplaceAll(abi.DecodeText(data), []byte("\r\n"), []byte("\n")), err
}
