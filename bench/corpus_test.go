package bench

import (
	"os"
	"path/filepath"
	"testing"
)

// corpusPaths lists the corpus files that match the patterns, such as "layout/*.dxil".
func corpusPaths(t testing.TB, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := filepath.Glob(filepath.Join("..", "corpus", pattern))
		if err != nil || len(found) == 0 {
			t.Fatalf("no corpus files match %s (%v)", pattern, err)
		}
		paths = append(paths, found...)
	}
	return paths
}

// corpusFiles returns the contents of the corpus files that match the patterns.
func corpusFiles(t testing.TB, patterns ...string) (files [][]byte) {
	t.Helper()
	for _, path := range corpusPaths(t, patterns...) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, data)
	}
	return files
}
