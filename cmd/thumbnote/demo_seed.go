package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"go.uber.org/fx"

	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// demoSeeder fills the demo's notebook with some weeks of use.
type demoSeeder struct {
	fx.In
	Accounts *notebook.Accounts
	Users    notebook.AccountStore
	Hasher   notebook.Hasher
	Notes    notebook.NoteStore // since only a store takes a note with a past date
	Pictures *notebook.Pictures
	Stores   *thumbsfx.Stores
	Thumbs   *thumbs.Service
}

type demoSignIn struct{ login, password, role string }

// demoUsers are the users' ids, by login.
type demoUsers map[string]thumb.UserID

// seed adds the samples, and returns the sign-ins of their authors. The first becomes an admin.
func (s demoSeeder) seed(ctx context.Context) ([]demoSignIn, error) {
	var signIns []demoSignIn
	users := demoUsers{}
	for _, user := range sampleAuthors {
		password := account.NewPassword()
		id, err := s.Accounts.Add(ctx, user.login, password, user.name)
		if err != nil {
			return nil, err
		}
		users[user.login] = id
		signIns = append(signIns, demoSignIn{user.login, password, "user"})
	}
	if err := s.addReaders(ctx, users); err != nil {
		return nil, err
	}
	notes, err := s.addNotes(ctx, users)
	if err != nil {
		return nil, err
	}
	if err := s.addThumbs(ctx, users, notes); err != nil {
		return nil, err
	}
	if err := s.addFolders(ctx, users[signIns[0].login], notes); err != nil {
		return nil, err
	}
	if _, err := s.Stores.Drain(ctx); err != nil { // for the hot list and the notifications
		return nil, err
	}
	signIns[0].role = "admin"
	return signIns, s.Accounts.SetAdmin(ctx, signIns[0].login, true)
}

// addReaders gives them all one password that nobody is told, since hashing is slow.
func (s demoSeeder) addReaders(ctx context.Context, users demoUsers) error {
	hash, err := s.Hasher.Hash(ctx, account.NewPassword())
	if err != nil {
		return err
	}
	for _, reader := range sampleReaders() {
		users[reader.login], err = s.Users.Create(ctx, notebook.Credentials{Login: reader.login, Name: reader.name, Hash: hash})
		if err != nil {
			return err
		}
	}
	return nil
}

// addNotes returns the note for sampleNotes[i] at i.
func (s demoSeeder) addNotes(ctx context.Context, users demoUsers) (notes []note.Note, err error) {
	for i, sample := range sampleNotes {
		if strings.Contains(sample.text, loafMark) {
			shown, err := s.Pictures.Add(ctx, users[sample.author], bytes.NewReader(loaf))
			if err != nil {
				return nil, err
			}
			sample.text = strings.ReplaceAll(sample.text, loafMark, shown.URL())
		}
		n, err := note.New(users[sample.author], sample.title, note.Edit{Title: &sample.title, Text: &sample.text, Public: new(!sample.private)})
		if err != nil {
			return nil, err
		}
		n.Created -= thumb.Time(i+16) * thumb.Day
		n.Updated = n.Created
		if err := s.Notes.Add(ctx, n, note.Unlimited); err != nil {
			return nil, err
		}
		notes = append(notes, n)
	}
	return notes, nil
}

// addThumbs imports the past ones. It gives each note's last one now, so that its author is notified.
func (s demoSeeder) addThumbs(ctx context.Context, users demoUsers, notes []note.Note) error {
	random, now := rand.New(rand.NewPCG(1, 1)), thumb.Now() //nolint:gosec // the same history each time
	past := bytes.NewBufferString("userId,noteId,thumbTime\n")
	var latest []thumb.Pair
	for i, sample := range sampleNotes {
		readers := sampleReaders()
		random.Shuffle(len(readers), func(a, b int) { readers[a], readers[b] = readers[b], readers[a] })
		fans := slices.Clone(sample.fans)
		for _, reader := range readers[:sample.readers] {
			fans = append(fans, reader.login)
		}
		for j, fan := range fans {
			pair, age := thumb.Pair{User: users[fan], Note: notes[i].ID}, float64(now-notes[i].Created)
			if sample.private { // so that its placeholder is on the first page
				age /= 2
			}
			if j == len(fans)-1 && sample.readers > 10 {
				latest = append(latest, pair)
			} else {
				fmt.Fprintf(past, "%d,%s,%s\n", pair.User, pair.Note, now-thumb.Time(age*random.Float64()))
			}
		}
	}
	_, err := thumbsfx.Import(ctx, s.Thumbs, past, thumbsfx.ImportOptions{})
	for i := 0; err == nil && i < len(latest); i++ {
		_, err = s.Thumbs.Set(ctx, latest[i], true)
	}
	return err
}

// addFolders files a user's favourites by their tags.
func (s demoSeeder) addFolders(ctx context.Context, user thumb.UserID, notes []note.Note) error {
	for name, tag := range sampleFolders {
		var ids []thumb.NoteID
		for i, sample := range sampleNotes {
			if strings.Contains(sample.text, tag) && slices.Contains(sample.fans, sampleAuthors[0].login) {
				ids = append(ids, notes[i].ID)
			}
		}
		folder, err := s.Thumbs.AddFolder(ctx, user, name)
		if err == nil {
			err = s.Thumbs.File(ctx, user, folder, ids, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
