package messages

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// use is a call that names a key.
type use struct {
	place, key string
	onPage     bool   // the key is of a page's words, not of a fault.Message
	format     string // a fault.Message's English
	args       int
}

// source is what the program's Go files, the compiled templates among them, ask of the catalogues.
type source struct {
	uses     []use
	literals map[string]bool
}

var readSource = sync.OnceValues(func() (source, error) {
	s, files := source{literals: map[string]bool{}}, token.NewFileSet()
	for _, folder := range []string{"domain", "application", "adapters", "cmd"} {
		err := filepath.WalkDir(filepath.Join("../../..", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				s.literals[literal(node)] = true
				if u := useIn(file.Name.Name, node); u.key != "" {
					u.place = files.Position(node.Pos()).String()
					s.uses = append(s.uses, u)
				}
			}
			return nil
		})
		if err != nil {
			return s, err
		}
	}
	return s, nil
})

func useIn(pkg string, node ast.Node) use {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return use{}
	}
	var name string
	switch fun := call.Fun.(type) {
	case *ast.SelectorExpr:
		name = fun.Sel.Name
	case *ast.Ident:
		name = fun.Name
	}
	switch args := call.Args; {
	case name == "Newf":
		return use{key: literal(args[1]), format: literal(args[2]), args: len(args) - 3}
	case name == "Messagef":
		return use{key: literal(args[0]), format: literal(args[1]), args: len(args) - 2}
	case pkg == "pages" && (name == "text" || name == "markup") && isMethod(call):
		return use{key: literal(args[0]), onPage: true, args: len(args) - 1}
	}
	return use{}
}

func isMethod(call *ast.CallExpr) bool {
	_, selected := call.Fun.(*ast.SelectorExpr)
	return selected
}

func literal(node ast.Node) (text string) {
	if lit, ok := node.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(lit.Value)
	}
	return text
}

// spy is an argument that notes the verb it is printed with.
type spy struct{ verb *rune }

func (s spy) Format(_ fmt.State, verb rune) { *s.verb = verb }

// verbs returns the verb that a format gives each of n arguments, and fails if it takes more or fewer.
func verbs(t *testing.T, format string, n int) string {
	seen, args := make([]rune, n), make([]any, n)
	for i := range args {
		args[i] = spy{&seen[i]}
	}
	assert.NotContains(t, fmt.Sprintf(format, args...), "%!", "%q with %d arguments", format, n)
	assert.NotContains(t, seen, rune(0), "%q leaves an argument out", format)
	return string(seen)
}

func TestEveryKeyInUseHasEntriesWithMatchingArguments(t *testing.T) {
	s, err := readSource()
	require.NoError(t, err)
	pages, sentences := LoadPages(), map[string]string{}
	for _, u := range s.uses {
		english, chinese := u.format, API.Word(Chinese, u.key)
		if u.onPage {
			assert.NotEmpty(t, pages.Word(English, u.key), "%s: %s lacks its English", u.place, u.key)
			english, chinese = pages.Word(English, u.key), pages.Word(Chinese, u.key)
			assert.Empty(t, API.Word(Chinese, u.key), "%s: %s is a message's key too", u.place, u.key)
		} else {
			assert.Empty(t, sentences[u.key], "%s: %s is defined twice", u.place, u.key)
			assert.NotRegexp(t, "[<&]", english+chinese, "%s: a page takes a message's format for HTML", u.place)
			sentences[u.key] = english
		}
		if assert.NotEmpty(t, chinese, "%s: %s lacks its Chinese", u.place, u.key) {
			assert.Equal(t, verbs(t, english, u.args), verbs(t, chinese, u.args), "%s: %s", u.place, u.key)
		}
	}
}

func TestEveryEntryIsInUse(t *testing.T) {
	s, err := readSource()
	require.NoError(t, err)
	used := map[string]bool{}
	for _, u := range s.uses {
		used[u.key] = true
	}
	pages := LoadPages()
	for _, entries := range pages.entries {
		for key := range entries {
			if field, isLabel := strings.CutPrefix(key, "field."); isLabel {
				assert.True(t, s.literals[field], "there is no field %s", field)
				assert.True(t, pages.Word(English, key) != "" && pages.Word(Chinese, key) != "", "%s lacks an entry", key)
			} else {
				assert.True(t, used[strings.TrimSuffix(key, singular)], "%s is not used", key)
			}
		}
	}
}

func TestChineseEntriesHoldNoEnglish(t *testing.T) {
	notProse := regexp.MustCompile(`<[^>]*>|Thumbnote|Redis|MySQL|SQLite|Markdown|JSON|UTF|CSV|MB|ZIP|PNG|JPEG|GIF|WebP|Obsidian|Joplin`)
	for key, entry := range LoadPages().entries[Chinese] {
		assert.NotRegexp(t, `[A-Za-z]{2}`, notProse.ReplaceAllString(entry, ""), key)
	}
}

func TestACountChoosesItsForm(t *testing.T) {
	pages := LoadPages()
	for count, want := range map[int64]string{0: "0 undrained changes", 1: "1 undrained change", 1001: "1001 undrained changes"} {
		assert.Equal(t, want, pages.Say(English, fault.Message{Key: "admin.backlog.size", Args: []any{count}}))
	}
}
