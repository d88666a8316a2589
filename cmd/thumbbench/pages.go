package main

import "fmt"

// favouritePages races pages of favourites against the join, alone and mixed with thumbs.
func (s *site) favouritePages(topology string, target, mixedTarget float64, product side) {
	join := s.sqlBaseline().called("join")
	s.versus("Pages, "+topology, target, connections, firstPages, readOnly(product), readOnly(join))
	s.costByLoad("Page, "+topology, product.doing(firstPages))
	product = s.draining(product)
	s.versus("20 pages to a thumb, "+topology, mixedTarget, connections, mixed, stretched(product), join)
	s.costByLoad("Mixed call, "+topology, product.doing(mixed))
}

// costByLoad shows how a call's processor time falls as more calls share each round trip. One run is enough for that.
func (s *site) costByLoad(call string, product side) {
	for _, conns := range []int{1, 4, 16, connections, manyConnections} {
		if measure := fmt.Sprintf("%s, %d at a time", call, conns); s.wants(measure) {
			progress(" %s", measure)
			s.seeds++
			s.report.cost(measure, s.load(product, conns, s.seeds, s.Length))
		}
	}
}

var otherPages = []struct {
	name  string
	share float64 // the target
	work  workload
}{
	{"HTML of `/list/myfavorite`", 1.0 / 3, visits("/list/myfavorite")},
	{"HTML of `/`", 1.0 / 3, visits("/")},
	{"HTML of `/list/hot`", 1.0 / 3, visits("/list/hot")},
	{"HTML of `/note/ID`", 1.0 / 3, notePages},
	{"JSON latest list", 2.0 / 3, visits("/api/note/list/page?pageSize=20")},
	{"JSON hot list", 2.0 / 3, visits("/api/note/list/hot?pageSize=20")},
}

// shares races the other pages and lists against the JSON favourites, on one server.
func (s *site) shares(product side) {
	product = readOnly(product)
	var rows []race
	var sides []side
	for _, page := range otherPages {
		if measure := page.name + ", " + s.mode(); s.wants(measure) {
			rows = append(rows, race{measure: measure, target: page.share})
			sides = append(sides, product.called(page.name).doing(page.work))
		}
	}
	if rows == nil {
		return
	}
	progress(" Pages and lists, %s", s.mode())
	results := s.race(connections, append(sides, product.called("JSON favourites").doing(firstPages))...)
	for i, row := range rows {
		row.ours, row.theirs = results[i], results[len(rows)]
		s.report.shares = append(s.report.shares, row)
	}
}
