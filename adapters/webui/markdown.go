package webui

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
)

func markdown(text string) template.HTML {
	var out strings.Builder
	_ = goldmark.Convert([]byte(text), &out)
	return template.HTML(out.String())
}

func excerpt(text string) string { return text }
