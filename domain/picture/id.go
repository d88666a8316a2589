// Package picture holds the rules of the pictures that notes show: their ids, limits and addresses.
package picture

import (
	"crypto/rand"
	"regexp"
	"strings"
)

// ID names a picture. It is random, so nobody can guess one.
type ID string

// NewID draws 128 random bits.
func NewID() ID { return ID(strings.ToLower(rand.Text())) }

const urlPrefix = "/picture/"

// URL is the address by which a note shows the picture.
func (id ID) URL() string { return urlPrefix + string(id) }

var validURL = regexp.MustCompile(`^` + urlPrefix + `[a-z2-7]{26}$`)

// FromURL returns the picture that an address names, if it names one of this site's.
func FromURL(url string) (ID, bool) {
	return ID(strings.TrimPrefix(url, urlPrefix)), validURL.MatchString(url)
}
