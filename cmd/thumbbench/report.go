package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// report gathers the figures, and writes them as Markdown.
type report struct {
	method, redis, mysql string
	errors               int
	races, shares, flats []race
	facts, costs         [][]string
	routes               []string
	timings              map[[2]string]time.Duration // by route and column
}

// race is two sides on one workload. A target of zero is none.
type race struct {
	measure, baseline string
	target            float64
	ours, theirs      result
}

func (r race) ratio() float64 { return r.ours.rate() / r.theirs.rate() }

func (r *report) fact(measure, target, found string) {
	progress(" %s: %s", measure, found)
	r.facts = append(r.facts, []string{measure, target, found})
}

func (r *report) cost(call string, of result) {
	r.costs = append(r.costs, []string{call, perSecond(of.rate()), micros(of.app), micros(of.redis), micros(of.mysql)})
}

func (r *report) timing(route, column string, took time.Duration) {
	if r.timings == nil {
		r.timings = map[[2]string]time.Duration{}
	}
	r.timings[[2]string{route, column}] = took
	if !slices.Contains(r.routes, route) {
		r.routes = append(r.routes, route)
	}
}

func (r *report) markdown() string {
	var races, shares, flats, timings [][]string
	for _, race := range r.races {
		target := ""
		if race.target > 0 {
			target = fmt.Sprintf("%g×", race.target)
		}
		races = append(races, []string{race.measure, speed(race.ours), race.baseline, speed(race.theirs),
			fmt.Sprintf("**%.2f×**", race.ratio()), target, memory(race.ours.megabytes), fmt.Sprintf("%d, %d", race.ours.Errors, race.theirs.Errors)})
	}
	for _, share := range r.shares {
		shares = append(shares, []string{share.measure, speed(share.ours), perSecond(share.theirs.rate()),
			fmt.Sprintf("**%.2f**", share.ratio()), fmt.Sprintf("%.2f", share.target), memory(share.ours.megabytes), strconv.Itoa(share.ours.Errors)})
	}
	for _, flat := range r.flats {
		flats = append(flats, []string{flat.measure, speed(flat.ours), speed(flat.theirs),
			fmt.Sprintf("%.2f×", 1/flat.ratio()), memory(flat.ours.megabytes), strconv.Itoa(flat.ours.Errors + flat.theirs.Errors)})
	}
	columns := []string{"full, small", "full, large", "embedded, small", "embedded, large"}
	for _, route := range r.routes {
		row := []string{route}
		for _, column := range columns {
			row = append(row, brief(r.timings[[2]string{route, column}]))
		}
		timings = append(timings, row)
	}
	return r.machine() +
		table("Beside the usual designs", races, "Measure", "Thumbnote (p99)", "Baseline", "Its rate (p99)", "Ratio", "Target", "Peak memory", "Errors") +
		table("Pages and lists beside the JSON favourites", shares, "Measure", "Rate (p99)", "JSON favourites", "Share", "Target", "Peak memory", "Errors") +
		table("Large cases beside small ones", flats, "Measure", "Large (p99)", "Small (p99)", "Cost, 1.5× at most", "Peak memory", "Errors") +
		table("Other measures", r.facts, "Measure", "Target", "Found") +
		table(surveyMeasure, timings, append([]string{"Call"}, columns...)...)
}

func (r *report) costTable() string {
	return table("Processor time for each call", r.costs, "Call", "Rate", "App", "Redis", "MySQL")
}

func (r *report) machine() string {
	cpu := "an unknown processor"
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(must(os.ReadFile("/proc/cpuinfo"))); model != nil {
		cpu = string(model[1])
	}
	servers := ""
	if r.redis != "" {
		version, _, _ := strings.Cut(r.mysql, "-0")
		servers = fmt.Sprintf(", Redis %s and %s", r.redis, version)
	}
	return fmt.Sprintf("Measured on %s, on %d cores of %s, with %s%s. %s Failed requests, in all runs: %d.\n",
		time.Now().Format(time.DateOnly), runtime.NumCPU(), cpu, runtime.Version(), servers, r.method, r.errors)
}

func table(title string, rows [][]string, columns ...string) string {
	if len(rows) == 0 {
		return ""
	}
	text := "\n### " + title + "\n\n"
	for _, row := range append([][]string{columns, slices.Repeat([]string{"---"}, len(columns))}, rows...) {
		text += "| " + strings.Join(row, " | ") + " |\n"
	}
	return text
}

// save puts the figures in the manual, and draws its chart.
func (r *report) save(docs string) {
	rewrite(filepath.Join(docs, "performance.md"), r.markdown())
	rewrite(filepath.Join(docs, "scaling.md"), r.costTable())
	check(os.WriteFile(filepath.Join(docs, "performance.svg"), []byte(chart(r.races)), 0o644))
}

// rewrite replaces what stands between a page's two markers.
func rewrite(path, text string) {
	const marker = "<!-- make bench -->\n"
	parts := strings.Split(string(must(os.ReadFile(path))), marker)
	if len(parts) != 3 {
		check(errors.New(path + " must have two lines of " + marker))
	}
	parts[1] = text + "\n"
	check(os.WriteFile(path, []byte(strings.Join(parts, marker)), 0o644))
}

func perSecond(rate float64) string {
	return message.NewPrinter(language.English).Sprintf("%d/s", int(rate+5)/10*10)
}

func speed(r result) string {
	return perSecond(r.rate()) + " (" + brief(time.Duration(r.P99)*time.Microsecond) + ")"
}

func memory(megabytes int) string { return fmt.Sprintf("%d MB", megabytes) }

func micros(d time.Duration) string { return fmt.Sprintf("%.1f µs", d.Seconds()*1e6) }

func brief(d time.Duration) string {
	switch {
	case d == 0:
		return "–"
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
