package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// parseEmphasis reads a run of *, _ or ~. It departs from CommonMark where that misreads ordinary writing.
func parseEmphasis(_ ast.Node, block text.Reader, state *parseState) ast.Node {
	before, after := block.PrecedingCharacter(), ' '
	line, _ := block.PeekLine()
	length := len(line) - len(bytes.TrimLeft(line, string(line[:1])))
	if length < len(line) {
		after, _ = utf8.DecodeRune(line[length:])
	}
	left, right := parser.IsLeftFlankingDelimiterRun(before, after), parser.IsRightFlankingDelimiterRun(before, after)
	run := parser.NewDelimiter(left, right, length, line[0], emphasisMatcher(line[0]))
	if run.Char == '_' { // which does nothing within a word
		run.CanOpen, run.CanClose = left && (!right || util.IsPunctRune(before)), right && (!left || util.IsPunctRune(after))
	}
	// CommonMark wants a space on the far side of punctuation, and Chinese has no spaces.
	if (isCJK(before) || isCJK(after)) && (util.IsPunctRune(before) || util.IsPunctRune(after)) {
		run.CanOpen, run.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
	}
	literal := unicode.IsDigit(before) && unicode.IsDigit(after) || // 2*3*4
		run.Length == 1 && isSign(before, after) ||
		run.Char == '~' && run.Length != 2 || // a range, or "about"
		run.Char == '_' && run.Length > 3 // a blank to fill in
	marks := takeText(block, length)
	if literal || !run.CanOpen && !run.CanClose {
		return marks
	}
	run.Value = marks.Value
	state.PushDelimiter(run)
	return run
}

// isSign reports whether a single mark between these characters stands for itself.
func isSign(before, after rune) bool {
	endsOperand := isWordCharacter(before) || before == ')' || before == '）'
	return endsOperand && unicode.IsDigit(after) || before == ')' && after == '(' || // 3cm*4cm, (a+b)*(c+d)
		unicode.Is(unicode.Ps, before) && unicode.Is(unicode.Pe, after) || // （*）
		before == after && strings.ContainsRune(`"'^-`, before) // "*", ^_^
}

// isCJK reports whether a character belongs to Chinese, Japanese or Korean writing, punctuation included.
func isCJK(r rune) bool {
	return r >= '—' && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo) ||
		r >= 0x3000 && r <= 0x30ff || r >= 0xfe30 && r <= 0xfe6f || r >= 0xff00 && r <= 0xffef || strings.ContainsRune("—‘’“”…", r))
}

// emphasisMatcher pairs the runs of one mark.
type emphasisMatcher byte

func (emphasisMatcher) IsDelimiter(byte) bool { return true }

func (emphasisMatcher) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (mark emphasisMatcher) OnMatch(length int) ast.Node {
	switch {
	case mark == '~':
		return gfm.NewStrikethrough()
	case length == 2:
		return ast.NewStrong()
	}
	return ast.NewEmphasis()
}
