package csvfile_test

import (
	"encoding/csv"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/thumbs/csvfile"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestATitleStaysTextInASpreadsheet(t *testing.T) {
	for title, want := range map[string]string{
		`茶, "tea" - a=b`: `茶, "tea" - a=b`,
		"=1+1":           "'=1+1",
		"+1":             "'+1",
		"-1":             "'-1",
		"@SUM(A1)":       "'@SUM(A1)",
		"＝1":             "'＝1",
		" =1":            "' =1",
		"a;=1":           "a;'=1",
		"a\t=1":          "a\t'=1",
		"a\n=1":          "a\n'=1",
		"007":            "'007",
		"1/2":            "'1/2",
		"1e5":            "'1e5",
		"true":           "'true",
		"May 2024":       "'May 2024",
		"5 April":        "'5 April",
		"3 PM":           "'3 PM",
		"2024年5月":        "'2024年5月",
		"May":            "May",
		"Market 5":       "Market 5",
		"3 teas":         "3 teas",
	} {
		var file strings.Builder
		w := csvfile.NewFavouritesWriter(&file)
		require.NoError(t, w.Write(thumb.Thumb{User: 1, Note: "-A1", Time: 1}, &thumb.Note{Title: title}))
		require.NoError(t, w.Flush())
		rows, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"\uFEFFnoteId", "noteTitle", "thumbTime"}, {"'-A1", want, "1970-01-01T00:00:00.000001Z"}}, rows)
	}
}

func TestAUsersIDIsNoFormulaAndReadsBackExactly(t *testing.T) {
	for id, cell := range map[string]string{"=1": "'=1", "'=1": "''=1", "@ann": "'@ann", "a;-1": "a;'-1", "'a'": "'a'", "a@b.c": "a@b.c"} {
		var file strings.Builder
		w := csvfile.NewItemsWriter(&file, false)
		require.NoError(t, errors.Join(w.Write(item.Pair{Kind: "post", Item: "a", User: id}, thumb.Day), w.Flush()))
		assert.Equal(t, "userId,itemId,thumbTime\n"+cell+",a,1970-01-02T00:00:00.000000Z\n", file.String())
		var read []string
		for row, err := range csvfile.ReadItems(strings.NewReader(file.String()), "post", csvfile.Format{}) {
			require.NoError(t, errors.Join(err, row.Bad))
			read = append(read, row.Member.User)
		}
		assert.Equal(t, []string{id}, read)
	}
}
