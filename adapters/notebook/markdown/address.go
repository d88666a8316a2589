package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// bareAddress is a web or e-mail address in running text.
type bareAddress struct {
	element
	scheme string // what its link needs in front of the typed text
}

var (
	webStart = regexp.MustCompile(`(?i)(?:^|[^a-z0-9./@])(https?|ftp|www)$`)
	mailUser = regexp.MustCompile(`[a-zA-Z0-9][\w.+-]*$`)
	mailHost = regexp.MustCompile(`^@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)*\.[a-zA-Z]{2,}`)
)

const (
	maxMailUser = 64
	// nameJoiners are the punctuation beyond ASCII that may be inside an address, but not at its end.
	nameJoiners = "·・–"
)

// parseAddress starts at the ":" of "https://", the "." of "www." or an "@", since goldmark calls
// parsers only at spaces and ASCII punctuation. It takes the address's start back from the text before.
func parseAddress(parent ast.Node, block text.Reader, _ *parseState) ast.Node {
	line, rest := block.PeekLine()
	previous, ok := parent.LastChild().(*ast.Text)
	if !ok || previous.Value.Index().Stop != rest.Start {
		return nil
	}
	if line[0] == '@' {
		joinEarlierTexts(previous, block, maxMailUser)
	}
	before := previous.Value.Bytes(block.Source())
	last := func(n int) []byte { return before[max(0, len(before)-n):] }
	var head []byte
	var scheme string
	var length int
	switch www := bytes.EqualFold(last(3), []byte("www")); {
	case line[0] == '@':
		scheme, length = "mailto:", len(mailHost.Find(line[:min(len(line), 255)]))
		if length > 0 {
			head = mailUser.Find(last(maxMailUser))
		}
	case line[0] == '.' && www, bytes.HasPrefix(line, []byte("://")) && !www:
		separator := len("://")
		if www {
			scheme, separator = "http://", len(".")
		}
		first, _ := utf8.DecodeRune(line[separator:])
		if match := webStart.FindSubmatch(last(6)); match != nil && isWordCharacter(first) {
			head, length = match[1], separator+addressLength(line[separator:])
		}
	}
	if head == nil {
		return nil
	}
	start := rest.Start - len(head)
	previous.Value = previous.Value.WithStop(start)
	block.Advance(length)
	node := initialised(&bareAddress{scheme: scheme})
	node.AppendChild(ast.NewText(textBetween(block, start, rest.Start+length)))
	return node
}

// joinEarlierTexts makes a text at least length bytes long if it can, since each "_" begins a new one.
func joinEarlierTexts(last *ast.Text, block text.Reader, length int) {
	for at := last.Value.Index(); at.Stop-at.Start < length; at = last.Value.Index() {
		earlier, ok := last.PreviousSibling().(*ast.Text)
		if !ok || earlier.Value.Index().Stop != at.Start || earlier.SoftLineBreak() || earlier.HardLineBreak() {
			return
		}
		last.Value = textBetween(block, earlier.Value.Index().Start, at.Stop)
		last.Parent().RemoveChild(earlier)
	}
}

// addressLength finds the end of an address that begins with its host. It ends at a space, at punctuation
// beyond ASCII or at a bracket that it did not open, and leaves the sentence its final punctuation.
func addressLength(line []byte) (length int) {
	inHost, brackets, previous := true, 0, '.'
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRune(line[i:])
		switch r {
		case '/', '?', '#':
			inHost = false
		case '(', '[':
			brackets++
		case ')', ']':
			brackets--
		}
		switch {
		case brackets < 0, r <= ' ', strings.ContainsRune("<>\"`", r),
			r >= utf8.RuneSelf && !isWordCharacter(r) && (inHost || !strings.ContainsRune(nameJoiners, r)),
			r == previous && (r == '*' || r == '~'),
			r == '[' && bytes.HasPrefix(line[i:], []byte("[^")),
			inHost && strings.ContainsRune("*,;!([", r),
			isCJK(r) && (previous == ',' || previous == ';' || previous == '*'),
			isCJK(r) && inHost && previous != '.' && !isCJK(previous): // example.com很好
			return length
		}
		i, previous = i+size, r
		if !strings.ContainsRune(`?!.,:;*_~'\([`+nameJoiners, r) {
			length = i
		}
	}
	return length
}

func isWordCharacter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}
