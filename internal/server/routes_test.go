package server_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/server"
)

// access is what a route answers to nobody, and to another team, when its path names one team's things.
type access struct {
	nobody, stranger int
	body             any
}

// routeAccess must have every route that the server has.
func routeAccess() map[string]access {
	const version = "/api/components/{componentId}/versions/{version}"
	const project = "/api/projects/{projectId}"
	edit, at := object{"revision": 2, "operations": []object{{"op": "addScene", "id": "next"}}}, object{"revision": 2, "to": 1}
	return map[string]access{
		"GET /":                 {200, 200, nil},
		"GET /healthz":          {200, 200, nil},
		"GET /metrics":          {200, 200, nil},
		"GET /api/openapi.json": {200, 200, nil},
		"GET /join":             {200, 200, nil},

		"GET /studio/{studioFile}": {200, 200, nil},
		"GET /api/studio/forms":    {401, 200, nil},
		"POST /api/studio/entries": {401, 200, object{"fileName": "a.zip", "entries": []object{}}},
		"POST /api/studio/outline": {401, 200, object{"files": []object{}}},
		"POST /api/studio/session": {401, 401, object{"code": "guess"}},

		"POST /api/users":                   {403, 403, object{"code": "guess", "name": "eve", "password": password}},
		"POST /api/session":                 {401, 401, object{"name": "victim", "password": "guess"}},
		"GET /api/session":                  {401, 200, nil},
		"DELETE /api/session":               {401, 204, nil},
		"PUT /api/password":                 {401, 200, object{"password": password}},
		"GET /api/tokens":                   {401, 200, nil},
		"POST /api/tokens":                  {401, 200, object{"label": "mine"}},
		"DELETE /api/tokens/{tokenId}":      {401, 404, nil},
		"GET /api/team/members":             {401, 200, nil},
		"DELETE /api/team/members/{userId}": {401, 404, nil},
		"POST /api/team/invitations":        {401, 200, nil},

		"POST /api/components/uploads":                             {401, 200, lamp("Lamp", 1).declaration()},
		"PUT /api/components/uploads/{versionId}/files/{position}": {403, 403, picture(2)},
		"POST /api/components/uploads/{versionId}/finalize":        {401, 404, nil},
		"DELETE /api/components/uploads/{versionId}":               {401, 404, nil},

		"GET /api/storage":                           {401, 200, nil},
		"GET /api/components":                        {401, 200, nil},
		"GET /api/components/{componentId}":          {401, 404, nil},
		"DELETE /api/components/{componentId}":       {401, 404, nil},
		"GET /api/components/{componentId}/versions": {401, 404, nil},
		"GET " + version:                             {401, 404, nil},
		"GET " + version + "/script":                 {401, 404, nil},
		"GET " + version + "/files/{fileName}":       {401, 404, nil},
		"GET " + version + "/changes":                {401, 404, nil},
		"GET " + version + "/data":                   {401, 404, nil},
		"POST /api/components/{componentId}/changes": {401, 404, object{"files": []object{}}},
		"GET /api/components/{componentId}/projects": {401, 404, nil},
		"GET /api/files/{sha256}/{fileName}":         {401, 404, nil},

		"GET /api/projects":                       {401, 200, nil},
		"POST /api/projects":                      {401, 200, object{"name": "Mine"}},
		"GET " + project:                          {401, 404, nil},
		"DELETE " + project:                       {401, 404, nil},
		"GET " + project + "/components":          {401, 404, nil},
		"POST " + project + "/edits":              {401, 404, edit},
		"POST " + project + "/preview":            {401, 404, edit},
		"POST " + project + "/undo":               {401, 404, at},
		"POST " + project + "/redo":               {401, 404, at},
		"POST " + project + "/restore":            {401, 404, at},
		"GET " + project + "/revisions":           {401, 404, nil},
		"POST " + project + "/builds":             {401, 404, object{"revision": 2}},
		"GET " + project + "/builds":              {401, 404, nil},
		"DELETE " + project + "/builds/{buildId}": {401, 404, nil},
		"PUT " + project + "/live":                {401, 404, object{"buildId": "guess"}},
		"DELETE " + project + "/live":             {401, 404, nil},
		"POST " + project + "/rollback":           {401, 404, nil},
		"GET " + project + "/errors":              {401, 404, nil},
		"DELETE " + project + "/errors":           {401, 404, nil},

		"GET /play/{buildId}/":           {200, 200, nil},
		"POST /play/{buildId}/errors":    {400, 400, object{}},
		"GET /games/{projectId}/":        {200, 200, nil},
		"POST /games/{projectId}/errors": {400, 400, object{}},
	}
}

// withEveryRoute turns on the routes that only some servers have.
func withEveryRoute(options *server.Options) { options.Demo = true }

func TestEveryRouteIsInTheAccessTableAndInOpenAPI(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1, withEveryRoute)
	var described []string
	for path, methods := range read[struct {
		Paths map[string]map[string]json.RawMessage
	}](w.nobody().get("/api/openapi.json")).Paths {
		for method := range methods {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	routes := slices.Sorted(slices.Values(w.server.Patterns()))
	w.equal("the routes in the table", slices.Sorted(maps.Keys(routeAccess())), routes)
	w.equal("the routes in OpenAPI", slices.Sorted(slices.Values(described)), routes)
}

func TestARequestThatNoRouteTakesGetsAProblem(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	for request, allowed := range map[string]string{
		"PATCH /api/projects/7": "GET, HEAD, DELETE", "GET /api/users": "POST", "OPTIONS /api/projects": "GET, HEAD, POST", "POST /": "GET, HEAD",
		"DELETE /games/7/index.html": "GET, HEAD", "GET /api/nothing": "", "POST /api/nothing": "", "PUT /nothing": "",
	} {
		method, path, _ := strings.Cut(request, " ")
		got, want := w.nobody().do(method, path, nil), 405
		if allowed == "" {
			want = 404
		}
		w.equal(request+" allows", got.header.Get("Allow"), allowed)
		got.isProblem(want)
	}
}

// isProblem demands an error in the shape that all have.
func (r reply) isProblem(status int) reply {
	r.Helper()
	var problem server.Problem
	err := json.Unmarshal(r.is(status).body, &problem)
	if err != nil || problem.Status != status || problem.Message == "" || r.header.Get("Content-Type") != "application/json" {
		r.Errorf("%s gives no problem, but %s: %s", r.request, r.header.Get("Content-Type"), r.body)
	}
	return r
}

// refuses demands that a request gets an error, and leaves every row and file as it was.
func (c caller) refuses(status int, method, path string, body any) reply {
	c.Helper()
	before := c.contents()
	got := c.do(method, path, body).isProblem(status)
	after := c.contents()
	// Wrong guesses are counted, in order to limit them.
	after["password_attempts"] = before["password_attempts"]
	c.equal("the store after "+got.request, after, before)
	return got
}

func TestNoBodyOrPathReachesAnotherTeamsThingsThroughOnesOwn(t *testing.T) {
	onEachStore(t, func(w *world) {
		victim, stranger := w.newUser("victim", ""), w.newUser("stranger", "")
		made, theirs := victim.publish(lamp("Lamp", 1)), victim.newProject("Theirs")
		theirs.edit(place(made))
		build, own := theirs.build(), stranger.newProject("Own")
		for _, route := range []string{"/edits", "/preview"} {
			for _, op := range []string{"place", "update"} {
				stranger.refuses(404, "POST", own.url+route, object{"revision": own.Revision, "operations": []object{{"op": op, "componentId": made.ComponentID}}})
			}
		}
		stranger.refuses(404, "PUT", own.url+"/live", object{"buildId": build.ID})
		stranger.refuses(404, "DELETE", own.url+"/builds/"+build.ID, nil)
		stranger.refuses(422, "POST", "/api/projects", object{"game": theirs.Game})
	})
}

func TestNoRouteShowsOrChangesAnotherTeamsThings(t *testing.T) {
	onEachStore(t, func(w *world) {
		victim, coin := w.newUser("victim", ""), exampleCoin().edited("Gold Coin", "victim's coin")
		finished, open := victim.stage(coin), victim.stage(lamp("Lamp", 1))
		made := read[server.Finalized](victim.finalize(finished))
		project := victim.newProject("Public")
		project.edit(place(made))
		build := project.build()
		project.setLive(build)
		fill := strings.NewReplacer(
			"{projectId}", project.ID, "{buildId}", build.ID, "{sha256}", fmt.Sprintf("%x", sha256.Sum256([]byte(coin.files["glow.png"]))),
			"{componentId}", made.ComponentID, "{version}", "1", "{fileName}", "glow.png", "{versionId}", open.VersionID, "{position}", "0",
			"{studioFile}", "icon.svg",
			"{userId}", w.newUser("victim2", victim.user.TeamID).user.ID,
			"{tokenId}", read[account.Token](victim.do("POST", "/api/tokens", object{"label": "victim's token"})).ID,
		)
		// Reading as the owner also shows that the paths name things that exist.
		view := func() map[string]string {
			seen := map[string]string{}
			for route, want := range routeAccess() {
				w.turn.Store(0) // Links name the replica that answers.
				if path, isGet := strings.CutPrefix(route, "GET "); isGet && want.nobody != 200 {
					seen[path] = string(victim.get(fill.Replace(path)).is(200).body)
				}
			}
			return seen
		}
		before, strangers := view(), 0
		call := func(c caller, status int, method, path string, body any) reply {
			if status >= 400 {
				return c.refuses(status, method, path, body)
			}
			return c.do(method, path, body).is(status)
		}
		for route, want := range routeAccess() {
			method, path, _ := strings.Cut(fill.Replace(route), " ")
			if strangers++; strings.Contains(path, "{") {
				w.Errorf("%s has a parameter that this test does not fill", route)
			}
			stranger := w.newUser(fmt.Sprint("stranger", strangers), "")
			for _, got := range []reply{call(w.nobody(), want.nobody, method, path, want.body), call(stranger, want.stranger, method, path, want.body)} {
				if text := string(got.body); strings.Contains(text, "victim") || strings.Contains(text, made.ComponentID) {
					w.Errorf("%s shows another team's things: %s", route, text)
				}
			}
		}
		w.newUser("zed", "").finalize(finished).is(404)
		w.equal("what the team sees", view(), before)
		victim.hasWhole(read[server.Finalized](victim.finalize(open)), lamp("Lamp", 1))
	}, withEveryRoute)
}

func TestMetricsCountRequestsByRoute(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	w.nobody().get("/api/components/7").is(401)
	w.nobody().get("/metrics").is(200, `tenon_http_requests_total{route="GET /api/components/{componentId}",status="401"} 1`)
}
