package pp

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"sort"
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
	once sync.Once
	source
	err  error
	size int // guarded by Cache.mu; 0 while it is being read
}

// fileTokens are the tokens of a whole file, of every branch of its conditions.
// A token's Pos is its offset, and its Sym is one of spellings.
type fileTokens struct {
	tokens    []Token
	spellings symbols
}

// load reads a file unless it has been read; callers that want the same file at
// the same time wait for the first.
func (c *Cache) load(fsys fs.FS, name string) (source, error) {
	c.mu.Lock()
	e := c.entries[name]
	if e == nil {
		if c.entries == nil {
			c.entries = map[string]*cacheEntry{}
		}
		e = new(cacheEntry)
		c.entries[name] = e
	}
	c.mu.Unlock()

	e.once.Do(func() { c.fill(e, fsys, name) })
	return e.source, e.err
}

func (c *Cache) fill(e *cacheEntry, fsys fs.FS, name string) {
	e.source, e.err = new(loader).load(fsys, name)
	e.text = slices.Clone(e.text) // without the room that reading took
	size := cacheEntrySize + len(name) + cap(e.text) + 4*cap(e.splices)
	if e.err == nil && len(e.text) <= largestTokenCache {
		e.tokens = tokenizeFile(e.text)
		size += 12*cap(e.tokens.tokens) + 24*cap(e.tokens.spellings.entries) + cap(e.tokens.spellings.text)
	}
	c.charge(e, size)
}

// Refresh reads every file that c knows again, forgets those that have changed, come
// or gone, and gives their names in order.
func (c *Cache) Refresh(fsys fs.FS) (changed []string) {
	c.mu.Lock()
	entries := maps.Clone(c.entries)
	c.mu.Unlock()
	var l loader
	for name, e := range entries {
		e.once.Do(func() { c.fill(e, fsys, name) }) // waits for a read in progress
		l.reset()
		now, err := l.load(fsys, name)
		if (err == nil) != (e.err == nil) || !bytes.Equal(now.text, e.text) || !slices.Equal(now.splices, e.splices) {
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

// charge accounts for a new entry and evicts entries at random until all fit.
// Unlike dropping the oldest, that still gives hits when a build cycles through
// more files than fit.
func (c *Cache) charge(added *cacheEntry, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	added.size = size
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

// tokenizeFile lexes text and directives in turn, with a boundary after each.
func tokenizeFile(text []byte) *fileTokens {
	l := lexer{symbols: newSymbols(1024)}
	tokens := make([]Token, 0, len(text)/4)
	for at, until := 0, toDirective; ; {
		tokens, at = l.lex(tokens, text, at, 0, until)
		tokens = append(tokens, Token{Kind: boundary, Pos: Pos(at)})
		if at == len(text)-len(lineEnd) {
			break
		}
		until = toDirective
		if text[at] == '#' {
			at, until = at+1, toLineEnd
		}
	}
	l.slots = nil
	l.text = append(l.text, lineEnd...)
	return &fileTokens{tokens: slices.Clone(tokens), spellings: l.symbols}
}

// replay is [lexer.lex] for a cached file: it copies tokens, and renumbers each
// spelling when this run first meets it (BenchmarkSourceCached).
func (p *Preprocessor) replay(dst []Token, f *file, at int, base Pos, until extent) ([]Token, int) {
	tokens, spellings := f.tokens.tokens, &f.tokens.spellings
	i := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].Pos) >= at })
	if until == toDirective && at > 0 && i+1 < len(tokens) && tokens[i].Kind == boundary {
		i++ // it ends what came before
	}
	if len(f.renumbered) == 0 {
		f.renumbered = append(f.renumbered, make([]Symbol, len(spellings.entries))...)
	}
	for ; tokens[i].Kind != boundary; i++ {
		t := tokens[i]
		sym := f.renumbered[t.Sym]
		if sym == 0 && t.Sym != 0 {
			e := &spellings.entries[t.Sym]
			sym = p.intern(spellings.text, int(e.start), int(e.start+e.size))
			f.renumbered[t.Sym] = sym
			p.sawInvalid = p.sawInvalid || t.Kind == Invalid
		}
		t.Sym, t.Pos = sym, t.Pos+base
		dst = append(dst, t)
	}
	return dst, int(tokens[i].Pos)
}
