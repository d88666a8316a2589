package main

import (
	"fmt"
	"html"
	"strings"
)

// chart draws each race as two bars on one scale.
func chart(races []race) string {
	const left, span, rowHeight, top = 300, 330, 46, 40
	fastest := 1.0
	for _, r := range races {
		fastest = max(fastest, r.ours.rate(), r.theirs.rate())
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 0 860 %d" font-family="sans-serif" font-size="13" fill="#222">
<rect x="-20" width="100%%" height="100%%" fill="#fff"/>
<text x="12" y="24" font-weight="bold">Requests a second, beside the usual designs</text>
`, top+rowHeight*len(races))
	bar := func(y int, of result, colour, label string) {
		width := int(of.rate() / fastest * span)
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="16" fill="%s"/><text x="%d" y="%d">%s %s</text>`+"\n",
			left, y, width, colour, left+width+6, y+13, perSecond(of.rate()), html.EscapeString(label))
	}
	for i, r := range races {
		y := top + i*rowHeight
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", left-10, y+21, html.EscapeString(r.measure))
		bar(y, r.ours, "#1f6f5c", fmt.Sprintf("Thumbnote, %.1f×", r.ratio()))
		bar(y+18, r.theirs, "#b9bec4", r.baseline)
	}
	return svg.String() + "</svg>\n"
}
