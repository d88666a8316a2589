package main

import (
	"slices"
	"strings"
	"time"
)

const (
	firstFolderPage = "First page of a folder of 100,000"
	lastFolderPage  = "Last cursor page of that folder"
)

// folders files all the favourites of the collector and of the casual user, times what reads them, and deletes the folders.
func (s *site) folders(product side) {
	if !slices.ContainsFunc([]string{surveyMeasure, firstFolderPage, lastFolderPage}, s.wants) {
		return
	}
	big, filing := fileAll(product.server, collector)
	little, _ := fileAll(product.server, casual)
	s.record("`PUT /api/folder/note`, 100 notes", filing)
	names := strings.NewReplacer("FOLDER", big, "NOTE", noteID(famous))
	for _, path := range []string{
		"/api/folder/list?noteId=NOTE", "/api/note/list/myfavorite?folderId=FOLDER", "/api/note/list/myfavorite?folderId=none",
		"/api/note/thumb/export?folderId=FOLDER", "/list/myfavorite?folderId=FOLDER", "/folders", "/note/NOTE/folders",
	} {
		s.timeCalls("`GET "+path+"`, all filed", func() { request{"GET", names.Replace(path), collector, ""}.send(product.server) })
	}
	if s.data.name == large.name {
		inBig, firstOfFew := "&folderId="+big, always(favourites(casual, "&folderId="+little))
		s.pair(firstFolderPage, product, always(favourites(collector, inBig)), firstOfFew)
		s.pair(lastFolderPage, product, always(favourites(collector, inBig+lastCursor(product.server))), firstOfFew)
	}
	remove := func(user int, id string) {
		request{"POST", "/api/folder/delete", user, `{"id":"` + id + `"}`}.send(product.server)
	}
	s.record("`POST /api/folder/delete`", timed(func() { remove(collector, big) }))
	remove(casual, little)
}

// fileAll puts all of a user's favourites in a new folder. It returns that, and the median time of a call.
func fileAll(product server, user int) (folder string, took time.Duration) {
	folder = ask[string](product, request{"POST", "/api/folder/add", user, `{"name":"Everything"}`})
	var times []time.Duration
	for cursor := ""; len(times) == 0 || cursor != ""; {
		page := ask[struct {
			Records    []struct{ ID string }
			NextCursor string
		}](product, request{"GET", "/api/note/list/myfavorite?pageSize=100&cursor=" + cursor, user, ""})
		ids := make([]string, len(page.Records))
		for i, record := range page.Records {
			ids[i] = record.ID
		}
		body := `{"folderId":"` + folder + `","inFolder":true,"noteIds":["` + strings.Join(ids, `","`) + `"]}`
		times, cursor = append(times, timed(func() { request{"PUT", "/api/folder/note", user, body}.send(product) })), page.NextCursor
	}
	return folder, median(times, time.Duration.Seconds)
}
