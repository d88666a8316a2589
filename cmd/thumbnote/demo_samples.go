package main

import (
	"bytes"
	"context"
	_ "embed" // for the sample picture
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

// demoSeeder fills the demo's notebook, through the same use cases as its users.
type demoSeeder struct {
	fx.In
	Accounts *notebook.Accounts
	Notes    *notebook.Notes
	Pictures *notebook.Pictures
	Stores   *thumbsfx.Stores
	Thumbs   *thumbs.Service
}

// loaf is the picture that a sample shows by the address loafMark.
//
//go:embed demo_loaf.png
var loaf []byte

const loafMark = "LOAF"

type demoSignIn struct{ login, password, role string }

// seed adds the sample users, notes and thumbs. The first user becomes an admin.
func (s demoSeeder) seed(ctx context.Context) ([]demoSignIn, error) {
	var signIns []demoSignIn
	users := map[string]thumb.UserID{}
	for _, user := range sampleUsers {
		password := account.NewPassword()
		id, err := s.Accounts.Add(ctx, user.login, password, user.name)
		if err != nil {
			return nil, err
		}
		users[user.login], signIns = id, append(signIns, demoSignIn{user.login, password, "user"})
	}
	for _, sample := range slices.Backward(sampleNotes) {
		if strings.Contains(sample.text, loafMark) {
			shown, err := s.Pictures.Add(ctx, users[sample.author], bytes.NewReader(loaf))
			if err != nil {
				return nil, err
			}
			sample.text = strings.ReplaceAll(sample.text, loafMark, shown.URL())
		}
		id, err := s.Notes.Add(ctx, users[sample.author], "", note.Edit{Title: &sample.title, Text: &sample.text, Public: new(!sample.private)})
		if err != nil {
			return nil, err
		}
		for _, fan := range sample.fans {
			if _, err := s.Thumbs.Set(ctx, thumb.Pair{User: users[fan], Note: id}, true); err != nil {
				return nil, err
			}
		}
	}
	if _, err := s.Stores.Drain(ctx); err != nil { // for the hot list and the notifications
		return nil, err
	}
	signIns[0].role = "admin"
	return signIns, s.Accounts.SetAdmin(ctx, signIns[0].login, true)
}

var sampleUsers = []struct{ login, name string }{
	{"anna", "Anna"}, {"bruno", "Bruno"}, {"chen", "陈小雨"}, {"dara", "Dara"}, {"emil", "Emil"}, {"farah", "Farah"},
}

// sampleNotes are listed newest first.
var sampleNotes = []struct {
	author, title, text string
	fans                []string
	private             bool
}{
	{author: "anna", title: "Start here", fans: []string{"bruno", "chen", "dara", "emil", "farah"}, text: `A **thumb** is a like and a bookmark in one. Press it, and the note waits for you in your favourites.

## Things to try

1. Thumb a note, then find it in [your favourites](/list/myfavorite).
2. [Write a note](/write) of your own. It stays private until you share it.
3. Search for [bread](/search?q=bread) or [乌龙](/search?q=乌龙), or follow a tag such as #kitchen.
4. [Import](/import) a folder of Markdown, or paste a picture into a note.
5. Open a second window, thumb something there, and watch the count follow here.
6. As *anna*, hide someone's note, and undo that on the [admin page](/admin).`},

	{author: "bruno", title: "Overnight bread, no kneading", fans: []string{"anna", "dara", "emil", "farah"}, text: `Five minutes of work in the evening, and the night does the rest. #kitchen #baking

![A round loaf on a board](LOAF)

| Ingredient | Grams |
|---|--:|
| Bread flour | 500 |
| Cool water | 375 |
| Salt | 10 |
| Dry yeast | 1 |

1. Stir until no dry flour is left. Cover, and go to bed.
2. Fold the dough into a ball, and let it rest for an hour.
3. Bake at 240 °C in a hot pot: 30 minutes with the lid, 15 without.[^pot]

> Let it cool before you cut it. This is the hard part.

[^pot]: Cast iron is best, but any pot with a lid that can take the heat will do.`},

	{author: "chen", title: "雨天泡茶小记", fans: []string{"anna", "bruno", "farah"}, text: `下雨的午后最适合泡一壶乌龙。先温壶，再投茶，听着雨声等水开。#喝茶 #kitchen

- **绿茶：**80~85度，泡2~3分钟，不加盖
- **乌龙：**沸水，快进快出
- **普洱：**先润一遍，越泡越甜

> 茶凉了可以再续，雨停了就出门走走。`},

	{author: "dara", title: "Three Git commands that saved my week", fans: []string{"bruno", "emil"}, text: "Nothing that you have committed is easily lost. " +
		"You only need to know where to look. #git\n\n```sh\ngit reflog               # everywhere HEAD has been\n" +
		"git log -S parseConfig   # who added or removed this word\ngit bisect run make test # which commit broke it\n```"},

	{author: "farah", title: "A balcony garden for forgetful people", fans: []string{"anna", "chen"}, text: `Rosemary, thyme and chives have all forgiven me. Basil has not. #garden #kitchen

- [x] Bigger pots, which dry out more slowly
- [x] Mint in a pot of its own
- [ ] Tomatoes, once the nights are warm`},

	{author: "anna", title: "Gift ideas", private: true, text: "Only I can see this one. #lists\n\n- [x] Bruno: a proper bread knife\n- [ ] Farah: a watering can, as a hint"},

	{author: "emil", title: "How I read a hard book", fans: []string{"dara"}, text: `Ten pages a day, with a pencil. After each chapter I close the book and write down what it said in three sentences.

If I cannot, I have found what to read tomorrow.`},

	{author: "chen", title: "周末散步路线", fans: []string{"emil"}, text: "从老街的豆浆铺出发，沿河走到石桥，再绕回旧书店。全程五公里，慢慢走两个小时。\n\n记得早点出门，桥头的桂花糕十点就卖完了。"},

	{author: "anna", title: "Packing for one night away", fans: []string{"bruno", "farah"}, text: "A toothbrush, a charger, a clean shirt and a thin book. Everything else is *just in case*, and the case never comes. #lists #travel"},
}
