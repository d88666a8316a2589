package contract

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func init() {
	openapi3filter.RegisterBodyDecoder("application/zip", openapi3filter.FileBodyDecoder)
	openapi3filter.RegisterBodyDecoder(e2e.EventStream, openapi3filter.PlainBodyDecoder)
}

// loadDescription fetches the OpenAPI file that the server serves.
func (f fixture) loadDescription(t *testing.T) *openapi3.T {
	file, err := openapi3.NewLoader().LoadFromData([]byte(f.Anonymous().Get("/api/openapi.yaml").Body))
	require.NoError(t, err)
	return file
}

// apiRoutes lists a description's routes, as "GET /path". The wiring test
// in cmd/thumbnote checks that these are all that the router has.
func apiRoutes(file *openapi3.T) (routes []string) {
	for path, item := range file.Paths.Map() {
		for method := range item.Operations() {
			routes = append(routes, method+" "+path)
		}
	}
	return routes
}

// apiDescription is the served file, with the statuses that each route has been seen to give.
type apiDescription struct {
	*openapi3.T
	seen map[string][]int
}

// validate checks a reply against the file, and also the request if it succeeded.
func (d apiDescription) validate(t *testing.T, step tourStep, r e2e.Reply) {
	t.Helper()
	method, target, _ := strings.Cut(step.route, " ")
	body, contentType := e2e.EncodeBody(step.body)
	request := httptest.NewRequest(method, target, strings.NewReader(body))
	request.Header.Set("Content-Type", contentType)
	path := request.URL.Path
	item := d.Paths.Value(path)
	require.NotNil(t, item, path)
	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	route := &routers.Route{Spec: d.T, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
	asked := &openapi3filter.RequestValidationInput{Request: request, Route: route, Options: options}
	if r.Status == http.StatusOK {
		assert.NoError(t, openapi3filter.ValidateRequest(t.Context(), asked), step.route)
	}
	require.NoError(t, openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: asked, Status: r.Status, Header: r.Header, Body: io.NopCloser(strings.NewReader(r.Body)), Options: options,
	}), "%s: %s", step.route, r.Body)

	if content := route.Operation.Responses.Status(r.Status).Value.Content.Get("application/json"); content != nil {
		var value any
		require.NoError(t, json.Unmarshal([]byte(r.Body), &value))
		assert.Empty(t, undescribed(value, openapi3.SchemaRefs{content.Schema}), step.route)
	}
	d.seen[method+" "+path] = append(d.seen[method+" "+path], r.Status)
}

// undescribed lists the fields of a JSON value that none of the schemas names. The file
// itself allows more fields, so that clients made from it survive a later release.
func undescribed(value any, schemas openapi3.SchemaRefs) (fields []string) {
	for i := 0; i < len(schemas); i++ {
		schemas = slices.Concat(schemas, schemas[i].Value.AllOf, schemas[i].Value.OneOf)
	}
	descend := func(name string, part any, schemaOf func(*openapi3.Schema) *openapi3.SchemaRef) {
		var inner openapi3.SchemaRefs
		for _, schema := range schemas {
			if found := schemaOf(schema.Value); found != nil {
				inner = append(inner, found)
			}
		}
		fields = append(fields, undescribed(part, inner)...)
		if inner == nil {
			fields = append(fields, name)
		}
	}
	switch value := value.(type) {
	case e2e.Object:
		for name, part := range value {
			descend(name, part, func(s *openapi3.Schema) *openapi3.SchemaRef { return s.Properties[name] })
		}
	case []any:
		for i, part := range value {
			descend(fmt.Sprint(i), part, func(s *openapi3.Schema) *openapi3.SchemaRef { return s.Items })
		}
	}
	return fields
}

// call makes a call, and validates it.
func (d apiDescription) call(t *testing.T, step tourStep, headers ...string) e2e.Reply {
	r := step.call(headers...)
	require.NoError(t, r.Err)
	d.validate(t, step, r)
	return r
}

// tour makes bad calls of every route, and then takes steps in which every route must succeed.
func (d apiDescription) tour(t *testing.T, nobody, admin e2e.Client, steps []tourStep) {
	require.NoError(t, d.Validate(t.Context()))
	for path, item := range d.Paths.Map() {
		for method, operation := range item.Operations() {
			route := method + " " + path
			// The file must describe the reply to a call that is signed out, cross-site, too large or malformed.
			r := d.call(t, tourStep{user: nobody, route: route})
			assert.Equal(t, operation.Security == nil, r.Status == http.StatusUnauthorized, "%s and its security", route)
			d.call(t, tourStep{user: nobody, route: route}, "Origin", strangeOrigin)
			size := 1<<20 + 1
			if method == http.MethodGet {
				size = 0
			}
			d.call(t, tourStep{user: nobody, route: route, body: strings.Repeat(" ", size)})
			if operation.RequestBody != nil || operation.Parameters != nil {
				d.call(t, tourStep{user: admin, route: route + "?%zz", body: "{"}).FailsWith(t, http.StatusBadRequest, "")
			}
		}
	}

	for _, step := range steps {
		r := d.call(t, step)
		assert.Equal(t, cmp.Or(step.fails, http.StatusOK), r.Status, "%s: %s", step.route, r.Body)
	}
	for _, route := range apiRoutes(d.T) {
		assert.Contains(t, d.seen[route], http.StatusOK, "no call of %s succeeded", route)
	}
}

func TestOpenAPIDescribesTheRealReplies(t *testing.T) {
	t.Parallel()
	redis := stack.Own(t, stack.DurableRedis)
	f := newFixture(e2e.FullSite(t, stack.SharedMySQL(t), redis.URL()), "THUMBNOTE_RATE_LIMITS=true")
	d := apiDescription{f.loadDescription(t), map[string][]int{}}
	d.tour(t, f.Anonymous(), f.admin, slices.Concat(f.userTour(), f.adminTour()))

	guess := tourStep{user: f.Anonymous(), route: "POST /api/user/login", body: e2e.Object{"userAccount": "nobody", "userPassword": "wrong"}}
	untilRateLimited(t, http.StatusUnauthorized, 25, func(int) e2e.Reply { return d.call(t, guess) })
	require.NoError(t, redis.Stop())
	d.call(t, tourStep{user: f.admin, route: "PUT /api/note/thumb", body: e2e.Object{"noteId": "a", "hasThumb": false}})
	assert.Subset(t, slices.Concat(slices.Collect(maps.Values(d.seen))...), slices.Collect(maps.Keys(e2e.FailureCodes)), "every kind of failure")
}
