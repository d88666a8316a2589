package csvfile

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The columns that make a thumb.
const (
	userColumn = iota
	noteColumn
	timeColumn
)

// column is one that a file must have. The other names count only if it has none of its own.
// Every list of names here holds them as bare returns them.
type column struct {
	name, flag  string
	own, others []string
}

// layout holds the columns of one sort of file.
type layout [3]column

var noteLayout = layout{
	userColumn: {"userId", "--user-column", []string{"userid"}, []string{"user", "uid"}},
	noteColumn: {"noteId", "--note-column", []string{"noteid"}, []string{"note"}},
	timeColumn: {"thumbTime", "--time-column", []string{"thumbtime", "thumbedat"}, []string{
		"createtime", "createdtime", "createdat", "created", "gmtcreate", "likedat", "liketime", "time", "timestamp", "date", "datetime",
	}},
}

// harmlessNames are those of columns that cannot change what a row means.
var harmlessNames = []string{
	"id", "rowid", "uuid", "thumbid", "likeid",
	"title", "notetitle", "itemtitle", "username", "nickname",
	"updatetime", "updatedtime", "updatedat", "updated", "modifytime", "modifiedtime", "modifiedat", "modified", "lastmodified", "gmtmodified",
}

// A dump can keep the likes that were taken back, and mark them in a column of one of these names.
var (
	deletionNames = []string{"deleted", "isdeleted", "isdelete", "deletedat", "deletetime", "delflag"}
	notDeleted    = []string{"", "0", "f", "no", "n", "0000-00-00 00:00:00"} // as normalize returns them
)

// bare puts a name in lower case, without punctuation. Unreadable bytes stay, since they may be letters.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == utf8.RuneError {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// normalize gives one spelling to a value that tools write in several: a boolean, a BIT, a whole number or NULL.
// Letter case and width do not count.
func normalize(cell string) string {
	if garbled(cell) { // lower case would make all unreadable bytes alike
		return cell
	}
	if beyondASCII(cell) {
		cell = width.Fold.String(cell)
	}
	cell = strings.ToLower(whole(cell))
	switch cell {
	case "false", `\0`, "\x00", "0x00", "b'0": // tidy has taken the last quote of b'0'
		return "0"
	case "true", `\1`, "\x01", "0x01", "b'1":
		return "1"
	case "null", `\n`:
		return ""
	}
	return cell
}
