package commands

import "github.com/thumbnote/thumbnote/test/e2e"

const fileDay = "2022-02-02" // of e2e.FileTime

// noteTrees are folders as other programs leave them, each with the notes that it holds.
var noteTrees = map[string]struct {
	files   e2e.Files
	skipped int
	notes   []e2e.PortableNote
}{
	"Obsidian": {
		files: e2e.Files{
			"Vault/.obsidian/app.json": "{}", "Vault/.trash/Old.md": "", "Vault/Board.canvas": "{}", "__MACOSX/Vault/._Tea.md": "\x00",
			"Vault/Tea.md":                         "---\ntags:\n  - drink\naliases: [Cha]\n---\n# Kinds\n![[Pasted image 1.png|300]] [[café#Opening hours|there]] [[#Kinds]] [[Unwritten]] `[[Tea]]` #茶/绿",
			"Vault/Places/Cafe\u0301.md":           "\ufeff## Opening hours\r\n![[Tea#^a1|quote]] [x](Tea.md)\r\n",
			"Vault/Daily/2021-05-06-review.md":     "[[Places/Café]]",
			"Vault/attachments/Pasted image 1.png": e2e.PNG(1, 1),
		},
		skipped: 2,
		notes: []e2e.PortableNote{
			{Title: "Tea", Tags: "drink 茶/绿", Created: fileDay, Updated: fileDay,
				Text: "---\ntags:\n  - drink\naliases: [Cha]\n---\n# Kinds\n![Pasted image 1.png](<1x1>) [there](<Café>#opening-hours) [#Kinds](#kinds) [[Unwritten]] `[[Tea]]` #茶/绿"},
			{Title: "Café", Text: "## Opening hours\n[quote](<Tea>) [x](<Tea>)\n", Created: fileDay, Updated: fileDay},
			{Title: "2021-05-06-review", Text: "[Places/Café](<Café>)", Created: "2021-05-06", Updated: "2021-05-06"},
		},
	},
	"Joplin": {
		files: e2e.Files{
			"Home/Tea_ a guide.md": "---\ntitle: 'Tea: a guide'\nupdated: 2021-06-17 23:59:00Z\ncreated: 2019-05-01 16:54:00Z\ntags:\n  - green tea\n---\n\n" +
				`![pot](../_resources/my%20pot.png) <img src="../_resources/9f2c" alt="cup" width="20"> [list](../Work/To%20do.md)`,
			"Work/To do.md":         "---\ntitle: >-\n  To\n  do\nupdated: 2020-01-01 00:00:00Z\ncreated: 2020-01-01 00:00:00Z\naltitude: 0.0000\ncompleted?: no\n---\n\n- [ ] Buy",
			"_resources/my pot.png": e2e.PNG(1, 1), "_resources/9f2c": e2e.PNG(2, 2),
		},
		notes: []e2e.PortableNote{
			{Title: "Tea: a guide", Tags: "green-tea", Created: "2019-05-01T16:54:00Z", Updated: "2021-06-17T23:59:00Z",
				Text: "---\ntags:\n  - green tea\n---\n\n![pot](<1x1>) ![cup](<2x2>) [list](<To do>)"},
			{Title: "To do", Text: "---\naltitude: 0.0000\ncompleted?: no\n---\n\n- [ ] Buy", Created: "2020-01-01", Updated: "2020-01-01"},
		},
	},
	"Hugo": {
		files: e2e.Files{
			"hugo.toml": "", "archetypes/default.md": "+++\ndate = '{{ .Date }}'\n+++\n", "themes/plain/README.md": "# Plain",
			"content/posts/tea/index.md": "+++\ntitle = 'Tea'\ndate = 2020-03-04T10:00:00+08:00\nlastmod = 2020-04-05\ndraft = false\ntags = ['Drink']\n+++\n" +
				`![](pot.png) {{< figure src="/images/cup.png" caption="A cup" >}} [a]({{< ref "rice.md#how-long" >}}) [b](/posts/rice/) [c](../rice/)`,
			"content/posts/rice.md": "---\ndate: 2020-05-06\npublic: true\n---\n# Rice\n" +
				"[a]({{% relref \"/posts/tea\" %}}) [b]({{< ref \"none\" >}}) `{{< figure src=\"/images/cup.png\" >}}`",
			"content/posts/tea/pot.png": e2e.PNG(1, 1), "static/images/cup.png": e2e.PNG(2, 2), "content/themes/_index.md": "",
		},
		skipped: 3,
		notes: []e2e.PortableNote{
			{Title: "Tea", Tags: "drink", Created: "2020-03-04T02:00:00Z", Updated: "2020-04-05",
				Text: "+++\ndraft = false\ntags = ['Drink']\n+++\n![](<1x1>) ![A cup](<2x2>) [a](<Rice>#how-long) [b](<Rice>) [c](<Rice>)"},
			{Title: "Rice", Created: "2020-05-06", Updated: "2020-05-06", Public: true,
				Text: "# Rice\n[a](<Tea>) [b]({{< ref \"none\" >}}) `{{< figure src=\"/images/cup.png\" >}}`"},
			{Title: "themes", Created: fileDay, Updated: fileDay},
		},
	},
	"Jekyll": {
		files: e2e.Files{
			"blog/_config.yml": "", "blog/vendor/bundle/README.md": "", "blog/assets/pot.png": e2e.PNG(1, 1),
			"blog/_posts/2018-01-02-tea.markdown": "---\nlayout: post\ntitle:  \"Tea!\"\ndate:   2018-01-02 10:20:30 -0500\ntags: drink hot\n---\n" +
				`![]({{ site.baseurl }}/assets/pot.png) ![]({{ "/assets/pot.png" | relative_url }}) [a]({% post_url 2018-02-03-rice %}) [b](/food/2018/02/03/rice.html) {{ site.url }}`,
			"blog/_posts/2018-02-03-rice.md": "---\nlast_modified_at: 2019-01-01\n---\n[a]({{ site.baseurl }}{% link _posts/2018-01-02-tea.markdown %})",
		},
		skipped: 2,
		notes: []e2e.PortableNote{
			{Title: "Tea!", Tags: "drink hot", Created: "2018-01-02T15:20:30Z", Updated: "2018-01-02T15:20:30Z",
				Text: "---\nlayout: post\ntags: drink hot\n---\n![](<1x1>) ![](<1x1>) [a](<rice>) [b](<rice>) {{ site.url }}"},
			{Title: "rice", Text: "[a](<Tea!>)", Created: "2018-02-03", Updated: "2019-01-01"},
		},
	},
}
