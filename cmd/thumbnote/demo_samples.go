package main

import (
	_ "embed" // for the sample picture
	"fmt"
	"strings"
)

// loaf is the picture that a sample shows by the address loafMark.
//
//go:embed demo_loaf.png
var loaf []byte

const loafMark = "LOAF"

type sampleUser struct{ login, name string }

var sampleAuthors = []sampleUser{
	{"anna", "Anna"}, {"bruno", "Bruno"}, {"chen", "陈小雨"}, {"dara", "Dara"}, {"emil", "Emil"}, {"farah", "Farah"},
}

// sampleReaders only thumb.
func sampleReaders() (readers []sampleUser) {
	for i, name := range strings.Fields("Gita Hugo Ines Jonas Kemal Lena 林一 Mateo Noor Oskar Priya Quinn Rosa Sami 唐果 Uma Viktor Wren Ximena Yusuf Zoe 周舟") {
		readers = append(readers, sampleUser{fmt.Sprint("reader", i+1), name})
	}
	return readers
}

// sampleFolders are the first author's, each with the tag of the favourites that it holds.
var sampleFolders = map[string]string{"Cooking": "#kitchen", "Outdoors": "#outdoors", "Work": "#work"}

// sampleNotes are listed newest first. Besides their fans, so many readers have thumbed them.
var sampleNotes = []struct {
	author, title, text string
	fans                []string
	readers             int
	private             bool
}{
	{author: "anna", title: "Start here", readers: 13, fans: []string{"bruno", "chen", "dara", "emil", "farah"}, text: `A **thumb** is a like and a bookmark in one. Press it, and the note waits for you in your favourites.

## Things to try

1. Thumb a note, add it to a folder, then find it in [your favourites](/list/myfavorite).
2. [Write a note](/write) of your own. It stays private until you share it.
3. Search for [bread](/search?q=bread) or [乌龙](/search?q=乌龙), or follow a tag such as #kitchen.
4. [Import](/import) a folder of Markdown, or paste a picture into a note.
5. Open a second window, thumb something there, and watch the count follow here.
6. As *anna*, see [your thumbs by day](/stats). Hide someone's note, and undo that on the [admin page](/admin).`},

	{author: "bruno", title: "Overnight bread, no kneading", readers: 19, fans: []string{"anna", "dara", "emil", "farah"}, text: `Five minutes of work in the evening, and the night does the rest. #kitchen #baking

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

	{author: "chen", title: "雨天泡茶小记", readers: 12, fans: []string{"anna", "bruno", "farah"}, text: `下雨的午后最适合泡一壶乌龙。先温壶，再投茶，听着雨声等水开。#喝茶 #kitchen

- **绿茶：**80~85度，泡2~3分钟，不加盖
- **乌龙：**沸水，快进快出
- **普洱：**先润一遍，越泡越甜

> 茶凉了可以再续，雨停了就出门走走。`},

	{author: "dara", title: "Three Git commands that saved my week", readers: 15, fans: []string{"anna", "bruno", "emil"}, text: "Nothing that you have committed is easily lost. " +
		"You only need to know where to look. #git #work\n\n```sh\ngit reflog               # everywhere HEAD has been\n" +
		"git log -S parseConfig   # who added or removed this word\ngit bisect run make test # which commit broke it\n```"},

	{author: "farah", title: "A balcony garden for forgetful people", readers: 9, fans: []string{"anna", "chen"}, text: `Rosemary, thyme and chives have all forgiven me. Basil has not. #outdoors #kitchen

- [x] Bigger pots, which dry out more slowly
- [x] Mint in a pot of its own
- [ ] Tomatoes, once the nights are warm`},

	{author: "anna", title: "Gift ideas", private: true, text: "Only I can see this one. #lists\n\n- [x] Bruno: a proper bread knife\n- [ ] Farah: a watering can, as a hint"},

	{author: "emil", title: "How I read a hard book", readers: 6, fans: []string{"dara"}, text: `Ten pages a day, with a pencil. After each chapter I close the book and write down what it said in three sentences.

If I cannot, I have found what to read tomorrow.`},

	{author: "chen", title: "周末散步路线", readers: 5, fans: []string{"anna", "emil"}, text: "从老街的豆浆铺出发，沿河走到石桥，再绕回旧书店。全程五公里，慢慢走两个小时。\n\n记得早点出门，桥头的桂花糕十点就卖完了。#outdoors"},

	{author: "anna", title: "Packing for one night away", readers: 17, fans: []string{"bruno", "farah"}, text: "A toothbrush, a charger, a clean shirt and a thin book. Everything else is *just in case*, and the case never comes. #lists #travel"},

	{author: "bruno", title: "Soup from whatever is left", readers: 8, fans: []string{"anna"}, text: "An onion, a potato, and anything green that is past its best. Soften, cover with water, simmer for twenty minutes. #kitchen"},
	{author: "dara", title: "Meetings that end early", readers: 10, fans: []string{"anna"}, text: "Write the question at the top of the page before anyone sits down. When it has an answer, stand up. #work"},
	{author: "emil", title: "A draft about owls", private: true, fans: []string{"anna"}, text: "Its author has made this note private, so its fans keep a placeholder."},
	{author: "farah", title: "Seeds worth saving", readers: 4, fans: []string{"anna"}, text: "Beans, peas and tomatoes come true from seed. Squash does not, and may surprise you. #outdoors"},
	{author: "chen", title: "番茄炒蛋的顺序", readers: 7, fans: []string{"anna"}, text: "先炒蛋，盛出；再炒番茄，等它出汁；最后倒回去，关火前撒盐。#kitchen"},
	{author: "emil", title: "Walking in the rain", readers: 3, fans: []string{"anna"}, text: "Wool socks, a hat with a brim, and no plans to stay dry. #outdoors"},
	{author: "dara", title: "How to ask for a review", readers: 9, fans: []string{"anna"}, text: "Say what the change is for, what you are unsure of, and what can be skipped. #work"},
	{author: "anna", title: "A shelf in an afternoon", readers: 20, fans: []string{"anna"}, text: "Two brackets, one plank and four screws. Measure from the ceiling, since the floor is lying. #home"},
	{author: "bruno", title: "Sharpening a kitchen knife", readers: 5, fans: []string{"anna"}, text: "Twenty strokes a side on a wet stone, at the angle of a matchbox. Test it on a tomato. #kitchen"},
	{author: "farah", title: "Compost without the smell", readers: 6, fans: []string{"anna"}, text: "One handful of torn cardboard for each handful of peelings. #outdoors"},
	{author: "chen", title: "学一门语言的笨办法", readers: 4, fans: []string{"anna"}, text: "每天抄一段，读三遍，第二天默写。慢，但是记得住。"},
	{author: "dara", title: "Naming things", readers: 8, fans: []string{"anna"}, text: "If the name needs a comment, try the comment as the name. #work"},
	{author: "emil", title: "Stars from a city roof", readers: 7, fans: []string{"anna"}, text: "Give your eyes a quarter of an hour. Start with the Moon, then Jupiter, then Orion. #outdoors"},
	{author: "bruno", title: "Pickled onions in ten minutes", readers: 3, fans: []string{"anna"}, text: "Slice thinly, salt, and cover with warm vinegar. They turn pink, and go with everything. #kitchen"},
	{author: "farah", title: "Mending a sock", readers: 2, fans: []string{"anna"}, text: "Weave a small net over the hole, in a colour that you like. Nobody has to miss it. #home"},
	{author: "dara", title: "Notes to my future self", readers: 6, fans: []string{"anna"}, text: "End each day with one line that says where to start tomorrow. #work"},
	{author: "emil", title: "Libraries I have loved", readers: 4, fans: []string{"anna"}, text: "The one with the green lamps, the one above the fish market, and the bus that came on Thursdays."},
	{author: "chen", title: "冬天的第一碗粥", readers: 5, fans: []string{"anna"}, text: "小米、红枣和一点姜丝，小火熬四十分钟。#kitchen"},
	{author: "bruno", title: "Coffee, by the numbers", readers: 8, fans: []string{"anna"}, text: "Fifteen grams to a quarter of a litre, for three minutes. Change one number at a time. #kitchen"},
}
