package pp

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"sync"
)

const (
	cacheSize         = 64 << 20 // bytes that a Cache holds
	cacheEntrySize    = 256      // bytes charged for an entry, whether or not the file exists
	largestTokenCache = 2 << 20  // a larger file is kept as text only
)

// A Cache keeps the sources of one file system with their tokens, and remembers
// which files are missing. The zero value is empty. Goroutines may share it.
type Cache struct {
	mu      sync.Mutex
	entries map[string]*cacheEntry
	size    int // the sum of the entries' sizes
}

type cacheEntry struct {
	read, tokenized sync.Once

	source source
	err    error
	tokens *fileTokens
	size   int // guarded by Cache.mu; 0 while it is being read
}

// load reads a file unless it has been read; callers that want the same file at the same
// time wait for the first. Many files are wanted only once, so tokens are made the second time.
func (c *Cache) load(fsys fs.FS, name string) (source, error) {
	c.mu.Lock()
	e, known := c.entries[name]
	if !known {
		if c.entries == nil {
			c.entries = map[string]*cacheEntry{}
		}
		e = new(cacheEntry)
		c.entries[name] = e
	}
	c.mu.Unlock()

	e.read.Do(func() { c.fill(e, fsys, name) })
	s := e.source
	if known && e.err == nil && len(s.text) <= largestTokenCache {
		e.tokenized.Do(func() {
			e.tokens = tokenizeFile(s.text)
			c.charge(name, e, e.tokens.size())
		})
		s.tokens = e.tokens
	}
	return s, e.err
}

func (c *Cache) fill(e *cacheEntry, fsys fs.FS, name string) {
	e.source, e.err = new(loader).load(fsys, name)
	e.source.text = slices.Clone(e.source.text) // without the room that reading took
	c.charge(name, e, cacheEntrySize+len(name)+cap(e.source.text)+4*cap(e.source.splices))
}

// Refresh reads every file that c knows again, forgets those that have changed, come
// or gone, and gives their names in order.
func (c *Cache) Refresh(fsys fs.FS) (changed []string) {
	c.mu.Lock()
	entries := maps.Clone(c.entries)
	c.mu.Unlock()
	var l loader
	for name, e := range entries {
		e.read.Do(func() { c.fill(e, fsys, name) }) // waits for a read in progress
		l.reset()
		now, err := l.load(fsys, name)
		if (err == nil) != (e.err == nil) || !bytes.Equal(now.text, e.source.text) || !slices.Equal(now.splices, e.source.splices) {
			changed = append(changed, name)
			c.forget(name, e)
		}
	}
	slices.Sort(changed)
	return changed
}

func (c *Cache) forget(name string, e *cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[name] == e {
		c.size -= e.size
		delete(c.entries, name)
	}
}

// charge accounts for what an entry has gained, and evicts entries at random until all fit.
// Unlike dropping the oldest, that still gives hits when a build cycles through
// more files than fit.
func (c *Cache) charge(name string, grown *cacheEntry, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[name] != grown { // it has been forgotten meanwhile
		return
	}
	grown.size += size
	c.size += size
	for name, e := range c.entries {
		if c.size <= cacheSize {
			break
		}
		if e.size > 0 {
			c.size -= e.size
			delete(c.entries, name)
		}
	}
}
