package markdown

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Code beyond these limits is shown without colours. Lexers backtrack, so size alone does not bound their time.
const (
	maxColouredBlock = 32 << 10 // bytes
	maxColouringTime = 400 * time.Millisecond
)

// languages are the lexers in use. Each keeps its compiled rules in memory from its first use, so they are not all offered.
const languages = `bash console batchfile c c# c++ clojure cmake css dart diff docker elixir erlang go graphql groovy
	haskell hcl html ini java javascript json julia kotlin lua makefile matlab mysql nginx nix objective-c ocaml perl php
	powershell protobuf python r react ruby rust scala scss sql swift terraform tex toml typescript vue xml yaml zig`

// lexerByName finds a lexer by its name, an alias or a file extension. Chroma's own search is slow for an unknown name.
var lexerByName = sync.OnceValue(func() map[string]chroma.Lexer {
	chroma.MatchTimeout = maxColouringTime / 2 // the time is checked only between tokens
	found := map[string]chroma.Lexer{}
	for language := range strings.FieldsSeq(languages) {
		lexer := lexers.Get(language)
		if lexer == nil {
			continue
		}
		found[language] = lexer
		for _, name := range slices.Concat(lexer.Config().Aliases, lexer.Config().Filenames) {
			name = strings.TrimPrefix(name, "*.")
			if found[name] == nil {
				found[name] = lexer
			}
		}
	}
	return found
})

// highlighter colours the code of one note.
type highlighter struct{ timeLeft time.Duration }

func newHighlighter() *highlighter { return &highlighter{timeLeft: maxColouringTime} }

func (h *highlighter) block(info, code string) string {
	var out strings.Builder
	if info != "" {
		out.WriteString(`<div class="code-info">` + escape(info) + "</div>\n")
	}
	out.WriteString(`<pre tabindex="0"><code>`)
	code = strings.ReplaceAll(code, "\r\n", "\n")
	if end := strings.IndexAny(info, " \t{:,"); end >= 0 {
		info = info[:end]
	}
	if lexer := lexerByName()[strings.ToLower(info)]; lexer != nil && h.timeLeft > 0 && len(code) <= maxColouredBlock {
		code = h.colour(&out, lexer, code)
	}
	return out.String() + escape(code) + "</code></pre>\n"
}

// colour writes tokens while time lasts and they spell the code exactly, and returns the rest of the code.
func (h *highlighter) colour(out *strings.Builder, lexer chroma.Lexer, code string) (rest string) {
	rest = code
	defer func() { _ = recover() }() // chroma reports a fault in a lexer's rules by panicking
	tokens, err := lexer.Tokenise(code, chroma.WithEnsureLF(false))
	if err != nil {
		return rest
	}
	deadline := time.Now().Add(h.timeLeft)
	defer func() { h.timeLeft = time.Until(deadline) }()
	for token := range tokens {
		if time.Now().After(deadline) || !strings.HasPrefix(rest, token.Value) {
			break
		}
		if class := classOf(token.Type); class != "" && token.Value != "" {
			out.WriteString(`<span class="hl-` + class + `">` + escape(token.Value) + "</span>")
		} else {
			out.WriteString(escape(token.Value))
		}
		rest = rest[len(token.Value):]
	}
	return rest
}

// tokenClasses names the colours of prose.css, for a type of token or a whole category.
var tokenClasses = map[chroma.TokenType]string{
	chroma.Keyword: "keyword", chroma.OperatorWord: "keyword", chroma.CommentPreproc: "keyword", chroma.NameTag: "keyword",
	chroma.Comment: "comment", chroma.GenericPrompt: "comment",
	chroma.LiteralString: "string", chroma.Literal: "string",
	chroma.LiteralNumber: "value", chroma.KeywordConstant: "value", chroma.KeywordType: "value", chroma.NameBuiltin: "value",
	chroma.NameConstant: "value", chroma.NameAttribute: "value", chroma.NameVariable: "value",
	chroma.NameFunction: "name", chroma.NameClass: "name", chroma.NameDecorator: "name", chroma.GenericSubheading: "name",
	chroma.GenericInserted: "added", chroma.GenericDeleted: "removed",
}

func classOf(token chroma.TokenType) string {
	return cmp.Or(tokenClasses[token], tokenClasses[token.SubCategory()], tokenClasses[token.Category()])
}
