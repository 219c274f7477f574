package gitfs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dxabi/dxabi/fast/abi"
)

// A revision is one commit of a repository or of a submodule.
type revision struct {
	folder     string // of its work tree
	top        *node
	submodules []*revision
	ignored    map[string]bool // what git said of the paths that the commit lacks

	// The process that reads files, once it has been started.
	reader   *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// A node is a file, folder, link or submodule, and is its own [fs.FileInfo].
type node struct {
	owner     *revision
	name      string
	object    string
	mode      fs.FileMode
	size      int64
	submodule bool // its children have not been read yet
	children  map[string]*node
}

func (n *node) Name() string      { return n.name }
func (n *node) Size() int64       { return n.size }
func (n *node) Mode() fs.FileMode { return n.mode }
func (n *node) IsDir() bool       { return n.mode.IsDir() }
func (*node) ModTime() time.Time  { return time.Time{} }
func (*node) Sys() any            { return nil }

// git runs a command in a folder, and gives its output or what it complained of.
func git(folder string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = folder
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return string(out), err
}

func openRevision(folder, rev string) (*revision, error) {
	commit := rev
	if left, right, forked := strings.Cut(rev, "..."); forked { // as in git diff
		base, err := git(folder, "merge-base", "--end-of-options", cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD"))
		if err != nil {
			return nil, fmt.Errorf("git knows no common ancestor for %q in %s; a shallow clone may need git fetch --unshallow", rev, folder)
		}
		commit = strings.TrimSpace(base)
	}
	tree, err := git(folder, "rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("git knows no revision %q in %s; a shallow clone may need git fetch", rev, folder)
	}
	// Sizes are not asked for, since a partial clone would fetch every file to give them.
	listing, err := git(folder, "ls-tree", "-r", "-t", "-z", "--full-tree", strings.TrimSpace(tree))
	if err != nil {
		return nil, err
	}
	r := &revision{folder: folder, ignored: map[string]bool{}}
	r.top = &node{owner: r, name: ".", mode: fs.ModeDir, children: map[string]*node{}}
	folders := map[string]*node{".": r.top}
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		fields, parent := strings.Fields(head), folders[path.Dir(name)] // MODE TYPE OBJECT
		if len(fields) != 3 || parent == nil {
			continue
		}
		n := &node{owner: r, name: path.Base(name), object: fields[2], submodule: fields[1] == "commit"}
		switch {
		case fields[1] != "blob":
			n.mode, n.children, folders[name] = fs.ModeDir, map[string]*node{}, n
		case fields[0] == "120000":
			n.mode = fs.ModeSymlink
		}
		parent.children[n.name] = n
	}
	return r, nil
}

// relative gives a path on the disk as the repository names it, if it lies within.
func (r *revision) relative(name string) (string, bool) {
	inside, err := filepath.Rel(r.folder, name)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside)
}

// lookUp gives the node at a path of the repository, or the path on the disk to which
// a link on the way leads. It gives neither for a path that git ignores.
func (r *revision) lookUp(name string) (n *node, link string, err error) {
	n, onDisk := r.top, r.folder
	for rest := name; rest != "" && rest != "."; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		n = n.children[step]
		switch {
		case n == nil && r.isIgnored(name):
			return nil, "", nil
		case n == nil:
			return nil, "", fs.ErrNotExist
		case n.mode == fs.ModeSymlink:
			target, err := r.read(n)
			if err != nil {
				return nil, "", err
			}
			if filepath.IsAbs(string(target)) {
				onDisk = ""
			}
			return nil, filepath.Join(onDisk, string(target), rest), nil
		}
		onDisk = filepath.Join(onDisk, step)
		if n.submodule {
			r.enterSubmodule(n, onDisk)
		}
		if n.owner == nil {
			return nil, "", nil
		}
		if n.owner != r {
			return n.owner.lookUp(rest)
		}
	}
	return n, "", nil
}

// enterSubmodule makes n stand for its submodule's commit. If the checkout does not
// have that commit, n is left without an owner, and its files come from the disk.
func (r *revision) enterSubmodule(n *node, folder string) {
	n.submodule, n.owner = false, nil
	if _, err := os.Stat(filepath.Join(folder, ".git")); err != nil {
		return
	}
	if sub, err := openRevision(folder, n.object); err == nil {
		n.owner, r.submodules = sub, append(r.submodules, sub)
	}
}

// isIgnored reports whether the work tree has a file at name that git ignores.
func (r *revision) isIgnored(name string) bool {
	if _, err := os.Stat(filepath.Join(r.folder, name)); err != nil {
		return false
	}
	ignored, known := r.ignored[name]
	if !known {
		_, err := git(r.folder, "check-ignore", "-q", "--", "./"+name)
		ignored, r.ignored[name] = err == nil, err == nil
	}
	return ignored
}

func (r *revision) startReader() (err error) {
	cmd := exec.Command("git", "cat-file", "--batch")
	cmd.Dir = r.folder
	r.requests, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r.reader, r.replies = cmd, bufio.NewReader(replies)
	return nil
}

// read gives the contents of a file or link.
func (r *revision) read(n *node) ([]byte, error) {
	if r.reader == nil {
		if err := r.startReader(); err != nil {
			return nil, err
		}
	}
	fmt.Fprintln(r.requests, n.object)
	head, err := r.replies.ReadString('\n') // OBJECT TYPE SIZE, or OBJECT missing
	if err == nil {
		n.size, err = strconv.ParseInt(strings.TrimSpace(head[strings.LastIndexByte(head, ' ')+1:]), 10, 64)
	}
	if err != nil {
		return nil, fmt.Errorf("git cannot read object %s", n.object)
	}
	if n.size > abi.MaxFileSize {
		r.stopReader() // which is quicker than reading past the file
		return nil, fmt.Errorf("larger than %d MB, which is the limit", abi.MaxFileSize>>20)
	}
	data := make([]byte, n.size+1) // a newline follows
	_, err = io.ReadFull(r.replies, data)
	return data[:n.size], err
}

func (r *revision) stopReader() {
	if r.reader != nil {
		r.reader.Process.Kill()
		r.reader.Wait()
		r.reader = nil
	}
}

func (r *revision) close() {
	r.stopReader()
	for _, sub := range r.submodules {
		sub.close()
	}
}
