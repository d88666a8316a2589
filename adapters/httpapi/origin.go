package httpapi

import (
	"net/http"
	"net/url"
	"strings"
)

// Bearer returns the token of the Authorization header, if it has one.
func Bearer(r *http.Request) (token string, has bool) {
	const scheme = "Bearer "
	header := r.Header["Authorization"]
	if header == nil || len(header[0]) < len(scheme) || !strings.EqualFold(header[0][:len(scheme)], scheme) {
		return "", false
	}
	return strings.TrimSpace(header[0][len(scheme):]), true
}

func (g *Gate) fromOtherSite(r *http.Request, isGet bool) bool {
	if _, has := Bearer(r); has {
		return false // a browser adds one to no request by itself
	}
	if isGet {
		// Over plain HTTP a browser tells where a GET comes from only in Referer, which
		// a page can withhold. So without it, only what is no browser's is let through.
		r = r.Clone(r.Context())
		r.Method = http.MethodPost
		if r.Header.Get("Sec-Fetch-Site") != "none" && strings.Contains(r.Header.Get("Accept"), "text/html") {
			return true // a link, which on this site's own pages another user may have written
		}
		if r.Header.Get("Sec-Fetch-Site") == "" && r.Header.Get("Origin") == "" {
			from, err := url.Parse(r.Referer())
			if err != nil || from.Host == "" {
				return strings.HasPrefix(r.UserAgent(), "Mozilla/")
			}
			r.Header.Set("Origin", from.Scheme+"://"+from.Host)
		}
	}
	return g.origins.Check(r) != nil
}
