package csvfile_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/thumbs/csvfile"
	"github.com/thumbnote/thumbnote/domain/item"
)

func TestAFileOfItems(t *testing.T) {
	for _, c := range []struct {
		kind, file, want string
		where            []string
	}{
		{"post", "userId,itemId\n007,007\n12.0,12.0\n'a','a'", `"007" post_007|"12.0" post_12|"'a'" post_a`, nil},
		{"post", "note_id;uid\r\n1; a \r\n\r\n2;\" \"\r\n3;\"a;\r\n\"\"\"\r\n", `" a " post_1|" " post_2|"a;\r\n\"" post_3`, nil},
		{"post", "post_id, user\n 1 , a \n2 , \" b \"", `"a" post_1|" b " post_2`, nil},
		{"post", "kind,user,item\npost,a,1\nreply,a,?\nPost,a,1\n,a,1", `"a" post_1|left out|kind must be .*"Post"|kind must be .*""`, nil},
		{"", "kind,user,item\npost,a,1\nreply,a,1", `"a" post_1|"a" reply_1`, nil},
		{"post", "kind,user,item\nlike,a,1\nhate,a,2", `"a" post_1|left out`, []string{"kind=like"}},
		{"psot", "kind,user,item\npost,a,1", `left out|nothing was imported; --kind psot matches no row.* post`, nil},
		{"post", "kind,user,item,status\npost,a,1,0", `left out|nothing was imported; say what to do(?s).*status.*`, nil},
		{"", "user,item\na,1", `the file has no column named kind.*`, nil},
		{"post", "user,topic\na,1", `.* no column itemId.* --item-column COLUMN`, nil},
		{"post", "user,item\n,1\n\xd0\xa1\xb2\xa8,1\n" + strings.Repeat("a", 129) + ",1", `userId is missing.*|userId must be.*--encoding gbk|userId must be.*`, nil},
	} {
		var rows []string
		for row, err := range csvfile.ReadItems(strings.NewReader(c.file), c.kind, csvfile.Format{Time: "2023-04-01", Where: c.where}) {
			switch {
			case err != nil:
				rows = append(rows, err.Error())
			case row.Bad != nil:
				rows = append(rows, row.Bad.Error())
			case row.LeftOut:
				rows = append(rows, "left out")
			default:
				rows = append(rows, fmt.Sprintf("%q %s", row.Member.User, row.Note))
			}
		}
		assert.Regexp(t, "^"+strings.NewReplacer(`\`, `\\`, "|", `\|`).Replace(c.want)+"$", strings.Join(rows, "|"), c.file)
	}
}

func FuzzAUsersIDIsReadAsItWasWritten(f *testing.F) {
	for _, user := range []string{" a ", "a\u3000", "\r\n", `"`, `\.`, "userId", "\uFEFF"} {
		f.Add(user, false)
	}
	f.Fuzz(func(t *testing.T, user string, withKind bool) {
		if item.CheckUser(user) != nil {
			return
		}
		var file bytes.Buffer
		writer := csvfile.NewItemsWriter(&file, withKind)
		require.NoError(t, writer.Write(item.Pair{Kind: "post", Item: "itemId", User: user}, 1))
		require.NoError(t, writer.Flush())
		var users []string
		for row, err := range csvfile.ReadItems(&file, "post", csvfile.Format{}) {
			require.NoError(t, err)
			require.NoError(t, row.Bad)
			users = append(users, row.Member.User)
		}
		assert.Equal(t, []string{user}, users)
	})
}
