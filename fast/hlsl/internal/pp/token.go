package pp

// A Token is one token of a translation unit. It holds no pointer, so the
// collector never scans a slice of them.
type Token struct {
	Kind  Kind
	flags flags
	Sym   Symbol // the spelling of an identifier or a literal; 0 for punctuation
	Pos   Pos
}

// A Symbol numbers a spelling. Within one run, equal numbers mean equal text, and
// all are below [Preprocessor.NumSymbols], so that tables can be indexed by them.
// Symbol 0 is the empty text.
type Symbol uint32

// A Pos is a place in a file or in a macro's expansion, which
// [Preprocessor.Position] spells out. The zero Pos is no place.
type Pos uint32

type flags uint8

const (
	spaced  flags = 1 << iota // white space comes before the token
	painted                   // names a macro that was being expanded, so it never expands
)

// A Kind is a class of token. Keywords are identifiers.
type Kind uint8

// The kinds of token.
const (
	EOF      Kind = iota
	Ident         // also keywords
	Number        // an integer or floating literal, not yet checked
	String        // with its quotes
	Char          // with its quotes
	Invalid       // a stray character or an unterminated literal
	Deferred      // all that is between a function's braces; see [Preprocessor.AppendBody]

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Semicolon
	Comma
	Question
	Tilde
	Colon
	ColonColon
	Dot
	Ellipsis
	Arrow
	Hash
	HashHash

	Plus
	Minus
	Star
	Slash
	Percent
	Amp
	Pipe
	Caret
	Shl
	Shr // also where it closes two template argument lists
	AmpAmp
	PipePipe
	Not
	PlusPlus
	MinusMinus
	Less
	Greater
	LessEqual
	GreaterEqual
	Equal
	NotEqual

	Assign // Assign to ShrAssign are the assignment operators
	PlusAssign
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	AmpAssign
	PipeAssign
	CaretAssign
	ShlAssign
	ShrAssign

	// NumKinds is above the kind of every token that a run returns.
	NumKinds

	// In a macro's body, where Sym is the parameter's index.
	parameter
	stringized
)

var kindNames = [NumKinds]string{
	EOF: "end of file", Ident: "identifier", Number: "number", String: "string literal",
	Char: "character literal", Invalid: "stray character", Deferred: "function body",
	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}",
	Semicolon: ";", Comma: ",", Question: "?", Tilde: "~", Colon: ":", ColonColon: "::",
	Dot: ".", Ellipsis: "...", Arrow: "->", Hash: "#", HashHash: "##",
	Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%", Amp: "&", Pipe: "|", Caret: "^",
	Shl: "<<", Shr: ">>", AmpAmp: "&&", PipePipe: "||", Not: "!", PlusPlus: "++", MinusMinus: "--",
	Less: "<", Greater: ">", LessEqual: "<=", GreaterEqual: ">=", Equal: "==", NotEqual: "!=",
	Assign: "=", PlusAssign: "+=", MinusAssign: "-=", StarAssign: "*=", SlashAssign: "/=",
	PercentAssign: "%=", AmpAssign: "&=", PipeAssign: "|=", CaretAssign: "^=",
	ShlAssign: "<<=", ShrAssign: ">>=",
}

// String gives the spelling of punctuation, and a description of other kinds.
func (k Kind) String() string { return kindNames[k] }

// Precedence tells how tightly a binary operator binds, from 1 for || to 10 for
// multiplication. It is 0 for every other kind.
func (k Kind) Precedence() int { return int(precedences[k]) }

var precedences = [NumKinds]uint8{
	PipePipe: 1, AmpAmp: 2, Pipe: 3, Caret: 4, Amp: 5, Equal: 6, NotEqual: 6,
	Less: 7, Greater: 7, LessEqual: 7, GreaterEqual: 7, Shl: 8, Shr: 8,
	Plus: 9, Minus: 9, Star: 10, Slash: 10, Percent: 10,
}
