package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v4"
)

// frontSyntax describes YAML or TOML. Entries are found by their lines and decoded one at a time,
// so a mistake in one spoils no other, and an alias has nothing to expand.
type frontSyntax struct {
	closings    []string
	key         *regexp.Regexp // the start of an entry, up to its value
	section     *regexp.Regexp // a line that ends the top level, if the syntax has one
	longQuotes  []string       // quotes within which a line may look like an entry
	valid       func(block string) bool
	decodeValid func(value string) (frontValue, bool)
}

// frontValue is a decoded value: a scalar's text, or the scalars of a list.
type frontValue struct {
	text         string
	list         []string
	scalar, null bool
}

// maxDecoded bounds the bytes given to a decoder, which is slow on deep nesting.
const maxDecoded = 8 << 10

var frontSyntaxes = map[string]*frontSyntax{
	"---": {
		closings:    []string{"---", "..."},
		key:         regexp.MustCompile(`^("[^"]*"|'[^']*'|[\pL\pN_$][\pL\pM\pN_$ ./:()?-]*?)[ \t]*:(?:[\s\pZ]|$)`),
		valid:       func(block string) bool { return yamlRoot(block).Kind == yaml.MappingNode },
		decodeValid: decodeYAML,
	},
	"+++": {
		closings:    []string{"+++"},
		key:         regexp.MustCompile(`^[ \t]*("[^"]*"|'[^']*'|[\pL\pN_.-]+)[ \t]*=`),
		section:     regexp.MustCompile(`^\s*\[\[?[\pL_][^\[\],]*\]\]?\s*(?:#.*)?$`),
		longQuotes:  []string{`"""`, `'''`},
		valid:       func(block string) bool { return toml.Unmarshal([]byte(block), &struct{}{}) == nil },
		decodeValid: decodeTOML,
	},
}

// scan finds the entries in source[start:], and reports whether each line plainly belongs to one.
func (s *frontSyntax) scan(source string, start int) (entries []frontEntry, plain bool) {
	plain = true
	inQuotes, inSection := false, false
	for line := range strings.Lines(source[start:]) {
		content, end := trimEnd(line), start+len(line)
		key := s.key.FindStringSubmatch(content)
		switch {
		case !inQuotes && (content == "" || content[0] == '#'):
		case inSection, !inQuotes && s.section != nil && s.section.MatchString(content):
			inSection = true
		case !inQuotes && key != nil:
			entries = append(entries, frontEntry{strings.Trim(key[1], `"'`), start, start + len(trimEnd(key[0])), end})
		case len(entries) > 0:
			entries[len(entries)-1].end = end
			plain = plain && (inQuotes || strings.ContainsAny(content[:1], " \t-]}"))
		default:
			plain = false
		}
		for _, quotes := range s.longQuotes {
			inQuotes = inQuotes != (strings.Count(content, quotes)%2 == 1)
		}
		start = end
	}
	return entries, plain
}

var usualKeys = strings.Fields("title tags tag date created updated aliases author layout draft description categories id")

// isSettings tells front matter from prose between two rules, which may well be valid YAML.
func (s *frontSyntax) isSettings(block string, entries []frontEntry, plain bool) bool {
	if strings.TrimSpace(block) == "" {
		return true
	}
	if !plain && (len(block) > maxDecoded || !s.valid(block)) {
		return false
	}
	// Prose tends to begin with a blank line or a heading, and has several words before a colon.
	first, _, _ := strings.Cut(block, "\n")
	likely := s.section != nil || s.key.MatchString(first)
	return slices.ContainsFunc(entries, func(e frontEntry) bool {
		return e.isAny(usualKeys...) || likely && !strings.Contains(e.key, " ")
	})
}

// decode takes a value that is not valid, such as "Tea: a guide", as the text that was typed.
func (s *frontSyntax) decode(value string) frontValue {
	if len(value) <= maxDecoded {
		if decoded, ok := s.decodeValid(value); ok {
			return decoded
		}
	}
	return frontValue{text: strings.Join(strings.Fields(value), " "), scalar: true}
}

// yamlRoot returns a block's top node, or a zero node if it is not valid. Nodes leave aliases unexpanded.
func yamlRoot(block string) *yaml.Node {
	var root yaml.Node
	if yaml.Unmarshal([]byte(block), &root) != nil || len(root.Content) == 0 {
		return &yaml.Node{}
	}
	return root.Content[0]
}

// yamlMisreads matches text such as "#1 tea" or "!important", which YAML would drop as a comment or a type.
var yamlMisreads = regexp.MustCompile(`^[ \t]*[#!][^\s!]`)

func decodeYAML(value string) (decoded frontValue, ok bool) {
	root := yamlRoot("key:" + value)
	if len(root.Content) != 2 || yamlMisreads.MatchString(value) {
		return decoded, false
	}
	switch node := root.Content[1]; node.Kind {
	case yaml.ScalarNode:
		decoded.text, decoded.null = node.Value, node.Tag == "!!null"
		decoded.scalar = !decoded.null || node.Value != ""
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if item.Kind == yaml.ScalarNode && item.Tag != "!!null" {
				decoded.list = append(decoded.list, item.Value)
			}
		}
	}
	return decoded, true
}

func decodeTOML(value string) (frontValue, bool) {
	var entry struct{ Key toml.Primitive }
	meta, err := toml.Decode("Key ="+value, &entry)
	if err != nil {
		return frontValue{}, false
	}
	var decoded frontValue
	switch meta.Type("Key") {
	case "String":
		decoded.scalar = true
		err = meta.PrimitiveDecode(entry.Key, &decoded.text)
	case "Array":
		err = meta.PrimitiveDecode(entry.Key, &decoded.list)
	case "Integer", "Float", "Bool", "Datetime":
		typed, _, _ := strings.Cut(value, "#")
		decoded.text, decoded.scalar = strings.TrimSpace(typed), true
	}
	return decoded, err == nil
}
