package jsonapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/spool"
	"github.com/thumbnote/thumbnote/adapters/thumbs/csvfile"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// These limit the downloads that one instance sends at once: to a user, and large ones in all.
const (
	downloadsPerUser = 3
	largeDownloads   = 16
)

// Downloads sends favourites as CSV, for the API and for a host's pages alike.
type Downloads struct {
	thumbs *thumbs.Service
	files  *spool.Pool
}

// NewDownloads returns Downloads with none under way.
func NewDownloads(service *thumbs.Service) *Downloads {
	return &Downloads{service, spool.NewPool(downloadsPerUser, largeDownloads)}
}

// Favourites makes the file whole before it sends any, so that a failure is an error and not a short file.
func (d *Downloads) Favourites(r *httpapi.Request) error {
	query, err := r.Query()
	if err != nil {
		return err
	}
	filter, err := query.Filter()
	if err != nil {
		return err
	}
	file, err := d.files.Begin(r.Caller.ID)
	if err != nil {
		return err
	}
	defer file.Close()
	rows := csvfile.NewFavouritesWriter(file)
	if err := d.thumbs.EachFavourite(r, r.Caller.ID, filter, rows.Write); err != nil {
		return err
	}
	if err := rows.Flush(); err != nil {
		return err
	}
	r.Download("favourites.csv", "text/csv; charset=utf-8", file.Since(0))
	return nil
}
