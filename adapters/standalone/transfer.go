package standalone

import (
	"context"
	"io"

	"github.com/thumbnote/thumbnote/adapters/thumbs/csvfile"
	"github.com/thumbnote/thumbnote/adapters/thumbs/staging"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/item"
)

// ImportOptions adjust an import. Their zero value is fine. Each flag of
// "thumbnote service import" has a field here, such as DryRun, Where and Encoding.
type ImportOptions struct {
	thumbs.ImportOptions
	csvfile.Format
}

// Import brings in a CSV file of userId,itemId,thumbTime as thumbs of a kind. If the file has a column
// named kind, it takes that kind's rows, or for an empty kind all. docs/import-export.md has its promises.
func (t *Thumbs) Import(ctx context.Context, kind string, file io.Reader, options ImportOptions) (thumbs.Imported, error) {
	if err := item.CheckKindOrAll(kind); err != nil {
		return thumbs.Imported{}, err
	}
	rows, err := staging.Open(ctx)
	if err != nil {
		return thumbs.Imported{}, err
	}
	defer func() { _ = rows.Close() }()
	return t.ImportRows(ctx, csvfile.ReadItems(file, kind, options.Format), rows, options.ImportOptions)
}

// Export writes a kind's active thumbs as a CSV file that Import takes. For an empty kind it writes all, with their kinds.
func (t *Thumbs) Export(ctx context.Context, kind string, file io.Writer) error {
	if err := item.CheckKindOrAll(kind); err != nil {
		return err
	}
	rows := csvfile.NewItemsWriter(file, kind == "")
	if err := t.EachThumb(ctx, kind, rows.Write); err != nil {
		return err
	}
	return rows.Flush()
}
