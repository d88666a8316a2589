package markdown

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// taskBox is the [ ] or [x] that begins a list item.
type taskBox struct {
	element
	number int
	mark   int // the position of the character between the brackets
	done   bool
}

var taskStart = regexp.MustCompile(`^\[[ xX]\](?:$|[^(\[:])`)

func parseTaskBox(parent ast.Node, block text.Reader, state *parseState) ast.Node {
	line, rest := block.PeekLine()
	first := !parent.HasChildren() && parent.PreviousSibling() == nil
	if !first || !isParagraph(parent) || parent.Parent().Kind() != ast.KindListItem || !taskStart.Match(line) {
		return nil
	}
	box := initialised(&taskBox{number: len(state.tasks), mark: rest.Start + 1, done: line[1] != ' '})
	state.tasks = append(state.tasks, box)
	block.Advance(len("[ ]"))
	return box
}

// SetTask ticks or clears the box that Render numbered n, and reports whether there is such a box.
func SetTask(source string, n int, done bool) (string, bool) {
	d := parse(source)
	if n < 0 || n >= len(d.state.tasks) {
		return source, false
	}
	box, mark := d.state.tasks[n], byte(' ')
	if done {
		mark = 'x'
	}
	if box.done != done {
		d.source[box.mark] = mark
	}
	return d.prefix + string(d.source), true
}

func (d *document) presentTask(box *taskBox) {
	checked := ""
	if box.done {
		checked = " checked"
	}
	name := cmp.Or(d.accessibleName(box.Parent()), strconv.Itoa(box.number+1))
	box.open = fmt.Sprintf(`<input type="checkbox" disabled data-task="%d"%s aria-label="%s">`, box.number, checked, name)
}
