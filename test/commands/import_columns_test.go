package commands

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// importSite has the users 1 and 2, and the notes n1 to n3.
func importSite(t *testing.T) *e2e.Site {
	s := e2e.EmbeddedSite(t)
	s.MustRun("admin", "add", "annie")
	seedUsersAndNotes(s, 1, 2, 3)
	return s
}

func TestImportStopsAtAColumnThatCouldChangeWhatARowMeans(t *testing.T) {
	t.Parallel()
	const onlyFirst = "added 1, already standing 0, duplicates 0, unknown skipped 0, left out 1\n"
	for _, c := range []struct{ column, first, second, advice, summary, thumbs string }{
		{"status", "1", "0", "--where status=1", onlyFirst, "1,n1"},
		{"type", "like", "dislike", "--where type=like", onlyFirst, "1,n1"},
		{"target_type", "note", "comment", "--where target_type=note", onlyFirst, "1,n1"},
		{"is_deleted", `\0`, "\x01", "--where is_deleted=0", onlyFirst, "1,n1"},
		{"from_user_id", "2", "2", "--user-column from_user_id --ignore user_id", "added 2, already standing 0, duplicates 0, unknown skipped 0\n", "2,n1 2,n2"},
		{"device", "phone", "desk", "--ignore device", "added 2, already standing 0, duplicates 0, unknown skipped 0\n", "1,n1 1,n2"},
	} {
		t.Run(c.column, func(t *testing.T) {
			t.Parallel()
			s := importSite(t)
			file := e2e.CSVFile(t, "id,user_id,note_id,%s,create_time,update_time\n7,1,n1,%s,2023-04-01,\n8,1,n2,%s,2023-04-01,\n", c.column, c.first, c.second)
			assert.Contains(t, mustFail(t, s, "import", "--skip-unknown", file), c.advice+" ")
			assert.Zero(t, e2e.CountRows(t, s, "thumbs"))

			assert.Equal(t, c.summary, s.MustRun(append([]string{"import", file}, strings.Fields(c.advice)...)...))
			assert.Equal(t, strings.Fields(c.thumbs), regexp.MustCompile(`\d,n\d`).FindAllString(s.MustRun("export"), -1))
		})
	}
}

func TestImportTakesAChineseDumpWithoutTimes(t *testing.T) {
	t.Parallel()
	s := importSite(t)
	gbk, err := simplifiedchinese.GBK.NewEncoder().String("用户,笔记,动作,来源,备注\n1,n1,点赞,网页,\n1,n2,\"收藏,点赞\",网页,\n2,不是笔记,点踩,网页,\n")
	require.NoError(t, err)
	command := []string{
		"import", e2e.CSVFile(t, "%s", gbk), "--user-column=用户", "--note-column=笔记", "--time=2023-04-01 08:00", "--timezone=Asia/Shanghai",
		"--where=动作=点赞", "--where=动作=收藏,点赞", "--ignore=来源", "--ignore=备注",
	}
	assert.Contains(t, mustFail(t, s, command...), "--encoding gbk")

	command = append(command, "--encoding=gbk")
	assert.Contains(t, mustFail(t, s, append(command, "--where=动作=喜欢")...), `--where "动作=喜欢" matches no row`)
	assert.Contains(t, mustFail(t, s, append(command, "--ignore=设备")...), `--ignore "设备" names no column`)
	assert.Zero(t, e2e.CountRows(t, s, "thumbs"))

	assert.Equal(t, "added 2, already standing 0, duplicates 0, unknown skipped 0, left out 1\n", s.MustRun(command...))
	assert.Equal(t, e2e.CSVHeader+"1,n1,2023-04-01T00:00:00.000000Z\n1,n2,2023-04-01T00:00:00.000000Z\n", s.MustRun("export"))
}
