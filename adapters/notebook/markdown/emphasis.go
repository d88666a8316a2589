package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// parseEmphasis reads a run of *, _ or ~. It departs from CommonMark where that misreads ordinary writing.
func parseEmphasis(_ ast.Node, block text.Reader, state *parseState) ast.Node {
	before := block.PrecendingCharacter()
	line, rest := block.PeekLine()
	run := parser.ScanDelimiter(line, before, 1, emphasisMatcher{state.allowance})
	after := ' '
	if run.Length < len(line) {
		after, _ = utf8.DecodeRune(line[run.Length:])
	}
	// CommonMark wants a space on the far side of punctuation, and Chinese has no spaces.
	if (isCJK(before) || isCJK(after)) && (util.IsPunctRune(before) || util.IsPunctRune(after)) {
		run.CanOpen, run.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
	}
	literal := unicode.IsDigit(before) && unicode.IsDigit(after) || // 2*3*4
		run.Length == 1 && isSign(before, after) ||
		run.Char == '~' && run.Length != 2 || // a range, or "about"
		run.Char == '_' && run.Length > 3 // a blank to fill in
	if literal || !run.CanOpen && !run.CanClose || state.work < 0 {
		return takeText(block, run.Length)
	}
	run.Segment = rest.WithStop(rest.Start + run.Length)
	if run.Char == '~' {
		run.Processor = strikeMatcher{emphasisMatcher{state.allowance}}
	}
	block.Advance(run.Length)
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

type emphasisMatcher struct{ *allowance }

func (emphasisMatcher) IsDelimiter(byte) bool { return true }

func (emphasisMatcher) OnMatch(length int) ast.Node { return ast.NewEmphasis(length) }

// CanOpenCloser charges for each step of the search for an opener. Once the
// allowance is spent, the marks that follow close nothing, so they start no search.
func (m emphasisMatcher) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	steps := 1
	for passed := opener.NextDelimiter; passed != closer && !passed.CanOpen; passed = passed.NextDelimiter {
		steps++
	}
	if !m.spend(2*steps) && closer.CanClose {
		for later := closer; later != nil; later = later.NextDelimiter {
			later.CanClose = false
		}
	}
	return opener.Char == closer.Char
}

type strikeMatcher struct{ emphasisMatcher }

func (strikeMatcher) OnMatch(int) ast.Node { return gfm.NewStrikethrough() }
