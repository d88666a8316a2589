package sqldb

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"gorm.io/gorm"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// MySQL's error numbers, which MariaDB shares unless it is named.
const (
	mysqlNoSuchTable     = 1146
	mysqlDeadlock        = 1213
	mysqlTooManyPrepared = 1461
	mysqlPrepareAgain    = 1615
	mysqlStatementLog    = 1665
)

// mysqlMisconfigured are the errors of a wrong user, password, database or grant, and of binlog_format=STATEMENT.
var mysqlMisconfigured = []uint16{1044, 1045, 1049, 1130, 1142, 1143, 1524, 1698, mysqlStatementLog}

// mysqlUnavailable are the errors that a correct statement can meet.
var mysqlUnavailable = slices.Concat(mysqlMisconfigured, []uint16{
	1227, 1820, 1862, 3118, 3159, 3955, 4151, // an account that is restricted, expired or locked
	1040, 1129, 1135, 1203, 1226, mysqlTooManyPrepared, // too many connections or statements, or a blocked host
	1042, 1043, 1047, 1152, 1154, 1155, 1156, 1157, 1158, 1159, 1160, 1161, 1184, 4031, // the network, or a node that is not ready
	1053, 1317, 3024, 3032, 3169, 1927, 1969, // a shutdown, a kill or a time limit; the last two are MariaDB's
	1015, 1020, 1205, 1206, mysqlDeadlock, 1637, 1689, 3058, // locks
	1036, 1290, 1792, 1836, 1874, // read-only
	1004, 1005, 1016, 1021, 1024, 1026, 1030, 1114, 3, 14, 3675, // a full or failing disk
	1037, 1041, 5, // no memory
	1180, 1181, 1197, 1598, 3098, 3100, 3101, // a commit that the binary log or a replication group refused
	1046, mysqlNoSuchTable, 1412, 1932, // a restore under way
	9001, 9002, // ProxySQL has no server to offer
})

var sqliteUnavailable = []int{
	sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_INTERRUPT,
	sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM, sqlite3.SQLITE_CANTOPEN,
	sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM,
}

var gormMisuses = []error{
	gorm.ErrMissingWhereClause, gorm.ErrPrimaryKeyRequired, gorm.ErrModelValueRequired,
	gorm.ErrInvalidData, gorm.ErrInvalidField, gorm.ErrInvalidValue, gorm.ErrEmptySlice,
}

// database/sql has no values or types for these errors.
var sqlMisuses = []string{"sql: Scan", "sql: expected", "sql: converting argument"}

// markBug makes a fault of an error that no retry will mend. Other errors, such
// as the network's or a callback's own, are returned as they are.
func markBug(err error) error {
	if err == nil || fault.Of(err) != nil || !isBug(err) {
		return err
	}
	return fault.Bug(err)
}

func isBug(err error) bool {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return !slices.Contains(mysqlUnavailable, refusal.Number)
	}
	if refusal, ok := errors.AsType[*sqlite.Error](err); ok {
		return !slices.Contains(sqliteUnavailable, refusal.Code()&0xff) // the low byte is the primary code
	}
	return slices.ContainsFunc(gormMisuses, func(misuse error) bool { return errors.Is(err, misuse) }) ||
		slices.ContainsFunc(sqlMisuses, func(misuse string) bool { return strings.Contains(err.Error(), misuse) })
}

func isMySQLError(err error, numbers ...uint16) bool {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, refusal.Number)
}

// isMySQLRefusal tells an answer of the server from a failure to reach it.
func isMySQLRefusal(err error) bool { return errors.As(err, new(*mysql.MySQLError)) }
