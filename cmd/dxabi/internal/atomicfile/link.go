package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

// maxLinks is how many symbolic links one path may lead through.
const maxLinks = 40

var descriptorPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^/(dev/(stdout|stderr|fd/\d+)|proc/[^/]+/fd/\d+)$`)
})

// follow gives the path that a symbolic link leads to, which need not exist. It stops
// at a name for one of the process's open files, such as /dev/stdout.
func follow(path string) (target string, isDescriptor bool, err error) {
	for range maxLinks {
		dir, base := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); dir != "" && err == nil {
			path = filepath.Join(resolved, base)
		}
		if descriptorPath().MatchString(path) {
			return path, true, nil
		}
		next, err := os.Readlink(path)
		if err != nil { // It is no link.
			return path, false, nil
		}
		dir, _ = filepath.Split(path)
		if !filepath.IsAbs(next) {
			next = dir + next
		}
		path = next
	}
	return "", false, &fs.PathError{Op: "open", Path: path, Err: errors.New("too many levels of symbolic links")}
}

// IsStdout reports whether path is a name for standard output, such as /dev/stdout.
func IsStdout(path string) bool {
	target, isDescriptor, _ := follow(path)
	return isDescriptor && (filepath.Base(target) == "stdout" || filepath.Base(target) == "1")
}
