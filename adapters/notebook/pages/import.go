package pages

import (
	"context"
	"fmt"
	"io"
	"maps"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/adapters/notebook/archive"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (r *pageRequest) showImport() error {
	if r.user.ID == thumb.Anyone {
		return r.showFailure()
	}
	return r.render(r.view().importForm())
}

// importNotes sends its page while it works, so that the progress shows without a script.
func (r *pageRequest) importNotes() error {
	return r.transfers.Receive(r.Request, func(opened *archive.Archive) error {
		v := r.view()
		work := templ.ComponentFunc(func(page context.Context, w io.Writer) error {
			shown := -1
			result, err := r.transfers.Import(r, r.user.ID, opened, func(done, total int) {
				if percent := 100 * done / total; percent > shown {
					shown = percent
					_, _ = fmt.Fprintf(w, `<progress max="100" value="%d" aria-labelledby="importing"></progress>`, percent)
					_ = templ.Flush().Render(page, w) // the import goes on if the browser has left
				}
			})
			if err != nil {
				v.problem = explain(r.Gin, err)
			}
			return v.importResult(result).Render(page, w)
		})
		maps.Copy(r.Gin.Writer.Header(), pageHeader)
		r.Gin.Header("X-Accel-Buffering", "no") // for nginx
		_ = v.importing(work).Render(context.Background(), r.Gin.Writer)
		return nil
	})
}
