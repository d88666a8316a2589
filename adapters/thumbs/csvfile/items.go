package csvfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// itemParser reads what a file of items has and one of notes has not: kinds, and text ids.
type itemParser struct {
	kind   string // to take, or empty for all
	kindAt int    // the column of kinds, or nowhere

	matched   bool   // whether any row was not left out
	otherKind string // of the first that was
}

// layout also finds the item's column by the kind, as in post_id.
func (p *itemParser) layout() layout {
	others := []string{"item", "noteid", "note", "targetid", "objectid"}
	if p.kind != "" {
		others = append(others, p.kind+"id", p.kind)
	}
	columns := noteLayout
	columns[noteColumn] = column{"itemId", "--item-column", []string{"itemid"}, others}
	return columns
}

// findKind takes the column of kinds from among those that no flag has given another meaning.
func (p *itemParser) findKind(f *filter) error {
	p.kindAt = nowhere
	if i := slices.IndexFunc(f.unsettled, func(c *unsettledColumn) bool { return f.header.bare[c.at] == "kind" }); i >= 0 {
		p.kindAt = f.unsettled[i].at
		f.unsettled = slices.Delete(f.unsettled, i, i+1)
		f.refused = slices.ContainsFunc(f.unsettled, func(c *unsettledColumn) bool { return c.stops })
	} else if p.kind == "" {
		return errors.New("the file has no column named kind; say what its items are, as in --kind post")
	}
	return nil
}

func (p *itemParser) kindOf(cells []string) string {
	if p.kindAt == nowhere {
		return p.kind
	}
	return whole(cellAt(cells, p.kindAt))
}

// leavesOut reports whether a row is of another kind. One with no valid kind stays, to be refused.
func (p *itemParser) leavesOut(cells []string) bool {
	kind := p.kindOf(cells)
	if p.kind == "" || kind == p.kind || item.CheckKind(kind) != nil {
		p.matched = true
		return false
	}
	p.otherKind = cmp.Or(p.otherKind, kind)
	return true
}

func (p *itemParser) pair(cells []string, user, id string) (item.Member, thumb.NoteID, error) {
	kind := p.kindOf(cells)
	err := cmp.Or(butNot(item.CheckKind(kind), kind), butNot(item.CheckUser(user), user), butNot(item.CheckID("itemId", whole(id)), id))
	return item.Member{Kind: strings.Clone(kind), User: strings.Clone(user)}, item.NoteOf(kind, whole(id)), err
}

// exactCell returns a cell of a well-formed row as the file has it, which package csv does not: it drops carriage
// returns, and does not tell what was quoted. Space outside quotes is dropped only if another cell is padded too.
func exactCell(row string, separator rune, at int) string {
	var cells []string
	row = strings.Trim(row, "\r\n")
	start, quoted := 0, false
	for i, r := range row {
		quoted = quoted != (r == '"')
		if r == separator && !quoted {
			cells, start = append(cells, row[start:i]), i+len(string(separator))
		}
	}
	cells = append(cells, row[start:])
	cell := cellAt(cells, at)
	trimmed := strings.TrimSpace(cell)
	if strings.HasPrefix(trimmed, `"`) {
		return strings.ReplaceAll(trimmed[1:len(trimmed)-1], `""`, `"`)
	}
	for i, other := range cells {
		if i != at && other != strings.TrimSpace(other) {
			return trimmed
		}
	}
	return cell
}
