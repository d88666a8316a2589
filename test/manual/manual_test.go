package manual

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// fromManual returns the one code block of a language under a heading of a page in docs/.
// The replacements are pairs of a placeholder, which must be there, and its value.
func fromManual(t *testing.T, page, heading, language string, replacements ...string) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(e2e.Root, "docs", page))
	require.NoError(t, err)
	var section string
	var blocks []string
	for node := range parser.New().Parse(source).Children() {
		switch node := node.(type) {
		case *ast.Heading:
			section = node.Source()[0].Str(source)
		case *ast.CodeBlock:
			if named, _ := node.Language(source); section == heading && named == language {
				blocks = append(blocks, node.Value.Str(source))
			}
		}
	}
	require.Len(t, blocks, 1, "%s blocks under %q in %s", language, heading, page)
	for i := 0; i < len(replacements); i += 2 {
		require.Contains(t, blocks[0], replacements[i])
	}
	return strings.NewReplacer(replacements...).Replace(blocks[0])
}

// documentedMySQL is a server with the binary log and GTIDs on, and the manual's database and user.
type documentedMySQL struct {
	*stack.MySQL
	admin              *sql.DB
	adminDSN, password string
}

func newDocumentedMySQL(t *testing.T) documentedMySQL {
	m := documentedMySQL{password: rand.Text(), MySQL: stack.Own(t, func(dir string) (*stack.MySQL, error) {
		// MariaDB always has GTIDs with its binary log, and ignores the loose options.
		return stack.StartMySQLWith(dir, "--log-bin=binlog", "--server-id=1", "--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON")
	})}
	var err error
	m.adminDSN, err = m.CreateDatabase("administration")
	require.NoError(t, err)
	m.admin = (&e2e.Site{T: t, DSN: m.adminDSN + "?multiStatements=true"}).DB()
	m.administer(t, fromManual(t, "servers.md", "MySQL", "sql", "PASSWORD", m.password))

	var name, position string
	const gtids = "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('gtid_executed', 'gtid_binlog_pos')"
	require.NoError(t, m.admin.QueryRow(gtids).Scan(&name, &position))
	require.NotEmpty(t, position, name)
	return m
}

func (m documentedMySQL) administer(t *testing.T, statements string) {
	t.Helper()
	_, err := m.admin.Exec(statements)
	require.NoError(t, err)
}

// site empties the database, and signs in to it as the manual's user.
func (m documentedMySQL) site(t *testing.T, redisURL string, env ...string) *e2e.Site {
	m.administer(t, "DROP DATABASE thumbnote; CREATE DATABASE thumbnote")
	dsn := fmt.Sprintf("thumbnote_app:%s@tcp(%s)/thumbnote", m.password, m.Addr())
	return &e2e.Site{T: t, Database: "thumbnote", DSN: dsn, Env: append([]string{"THUMBNOTE_MYSQL=" + dsn, "THUMBNOTE_REDIS=" + redisURL}, env...)}
}
