package sqldb

import (
	"database/sql"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
)

func numbers(t *testing.T, db *gorm.DB, each func(), query string, args ...any) (found []int) {
	require.NoError(t, Each(db.Raw(query, args...), func(row *sql.Rows) error {
		found = append(found, 0)
		each()
		return row.Scan(&found[len(found)-1])
	}))
	return found
}

func TestAKeptStatementCanRunInsideItself(t *testing.T) {
	t.Parallel()
	const query = "SELECT value FROM json_each(?)"
	require.NoError(t, openSQLite(t).Snapshot(t.Context(), func(db *gorm.DB) error {
		inner := func() {
			for n := range maxKeptStatements + 1 { // so that the idle ones are closed meanwhile
				assert.Equal(t, []int{n}, numbers(t, db, func() {}, fmt.Sprint("SELECT ", n)))
			}
			assert.Equal(t, []int{8, 9}, numbers(t, db, func() {}, query, "[8,9]"))
		}
		for range 2 {
			assert.Equal(t, []int{1, 2, 3}, numbers(t, db, inner, query, "[1,2,3]"))
		}
		return nil
	}))
}

func TestAKeptStatementRunsAgainAfterItFailed(t *testing.T) {
	t.Parallel()
	require.NoError(t, openSQLite(t).Write(t.Context(), func(tx *gorm.DB) error {
		require.NoError(t, tx.Exec("CREATE TABLE once (n INTEGER PRIMARY KEY)").Error)
		for i, n := range []int{1, 1, 2} {
			assert.Equal(t, i == 1, tx.Exec("INSERT INTO once VALUES (?)", n).Error != nil)
		}
		assert.Equal(t, []int{1, 2}, numbers(t, tx, func() {}, "SELECT n FROM once"))
		return nil
	}))
}
