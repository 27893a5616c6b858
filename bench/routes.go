package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// routeTimer makes the jobs of one library. A size counts both its components and the copies in its project.
type routeTimer struct {
	*library
	size int
	// files serves the library's folder, for the floors.
	files *server
	// values stand for the parameters of paths.
	values map[string]string
	jobs   []job
	serial int
}

func routes(b *bench) {
	b.survey("components and copies", 2, 200, func(size int) []job {
		r := &routeTimer{library: b.startLibrary(size), size: size, values: map[string]string{"version": "1", "studioFile": "icon.svg"}}
		r.files = b.startFileServer(r.dir)
		r.fill(size)
		project, dir := r.signProject(size)
		r.values["projectId"] = filepath.Base(project)
		r.addAccounts()
		r.addComponents(dir)
		r.addProjects(dir)
		r.addBuilds()
		r.demandEveryRoute()
		return r.jobs
	})
}

var (
	parameter      = regexp.MustCompile(`\{\w+\}`)
	changesNothing = regexp.MustCompile(`^GET |/(preview|changes|outline|entries)$`)
)

func (r *routeTimer) filled(route string) string {
	return parameter.ReplaceAllStringFunc(route, func(name string) string { return r.values[strings.Trim(name, "{}")] })
}

func (r *routeTimer) send(route string, body any) []byte { return r.do(r.filled(route), body) }

// add times a route. prepare, if given, runs ahead of each request and returns its body.
// What it sets in values, or as the token, holds for that request alone.
func (r *routeTimer) add(route string, prepare func() any) {
	var filled string
	var body any
	values, token := maps.Clone(r.values), r.token
	before := func() {
		r.values, r.token = maps.Clone(values), token
		if prepare != nil {
			body = prepare()
		}
		if filled = r.filled(route); r.values["uploadUrl"] != "" {
			filled = "PUT " + r.values["uploadUrl"]
		}
	}
	floor := func() time.Duration {
		before()
		write(r.dir, "answer", string(r.do(filled, body)))
		return r.bench.time(call{do: func() {
			if r.files.stream("GET /answer", nil, io.Discard); !changesNothing.MatchString(route) {
				syncedWrite(r.dir)
			}
		}})[0]
	}
	r.jobs = append(r.jobs, job{"`" + route + "`", call{r.pid(), before, func() { r.stream(filled, body, io.Discard) }}, floor})
}

func (r *routeTimer) get(paths ...string) {
	for _, path := range paths {
		r.add("GET "+path, nil)
	}
}

// slowOnPurpose takes away the floor of the last route, which hashes a password.
func (r *routeTimer) slowOnPurpose() { r.jobs[len(r.jobs)-1].floor = nil }

func always(body any) func() any { return func() any { return body } }

// having returns a preparation that sets a parameter to a field of another route's answer.
func (r *routeTimer) having(parameter, route string, body func() any, key string) func() any {
	return func() any {
		r.values[parameter] = field(r.send(route, body()), key)
		return nil
	}
}

func (r *routeTimer) addAccounts() {
	r.get("/", "/join", "/studio/{studioFile}", "/healthz", "/metrics", "/api/openapi.json", "/api/studio/forms", "/api/session", "/api/team/members", "/api/tokens")
	r.send("PUT /api/password", object{"password": password})
	r.add("PUT /api/password", always(object{"currentPassword": password, "password": password}))
	r.slowOnPurpose()
	r.add("POST /api/session", always(object{"name": "bench", "password": password}))
	r.slowOnPurpose()
	label := always(object{"label": "spare"})
	r.add("DELETE /api/session", func() any {
		r.token = field(r.send("POST /api/tokens", label()), "token")
		return nil
	})
	r.add("POST /api/tokens", label)
	r.add("DELETE /api/tokens/{tokenId}", r.having("tokenId", "POST /api/tokens", label, "id"))
	r.add("POST /api/team/invitations", nil)
	newcomer := func() any {
		r.serial++
		return object{"code": field(r.send("POST /api/team/invitations", nil), "code"), "name": fmt.Sprint("user", r.serial), "password": password}
	}
	r.add("POST /api/users", newcomer)
	r.slowOnPurpose()
	r.add("DELETE /api/team/members/{userId}", r.having("userId", "POST /api/users", newcomer, "id"))
}

func (r *routeTimer) addComponents(game string) {
	const component, uploads = "/api/components/{componentId}", "/api/components/uploads"
	const version = component + "/versions/{version}"
	dir := r.bench.folder("panel", r.size)
	panelPackage(dir, 1)
	r.publish(dir)
	picture, sign, panel := []byte(read(dir, "art0.png")), filepath.Base(r.component("Sign")), filepath.Base(r.component("Panel"))
	r.values["fileName"], r.values["sha256"] = "art0.png", field(r.do("GET /api/components/"+panel, nil), "sha256")
	r.values["componentId"] = panel
	r.get("/api/storage", "/api/components", "/api/files/{sha256}/{fileName}", version+"/files/{fileName}")
	r.values["componentId"], r.values["version"] = sign, "2"
	r.get(component, component+"/projects", component+"/versions", version, version+"/changes", version+"/script", version+"/data")

	manifest := []byte(strings.Replace(read(game, "v2/component.json"), `"field": "text"`, `"field": "alpha"`, 1))
	chosen := object{"files": []object{{"fileName": "component.json", "sizeBytes": len(manifest), "content": manifest}}}
	r.add("POST "+component+"/changes", always(chosen))
	r.add("POST /api/studio/outline", always(chosen))
	r.add("POST /api/studio/entries", always(object{"fileName": "a.zip", "entries": json.RawMessage("[" + repeated(r.size, `{"path": "art#.png", "size": 9}`, ",") + "]")}))

	declaration := object{"package": strings.Replace(read(dir, "component.json"), "Panel", "Spare", 1), "files": []object{{"fileName": "art0.png", "sizeBytes": len(picture)}}}
	begin := func() (uploadURL string) {
		answer := r.send("POST "+uploads, declaration)
		r.values["versionId"] = field(answer, "versionId")
		return field(answer, "uploadUrl")
	}
	sent := func() any {
		r.do("PUT "+begin(), picture)
		return nil
	}
	r.add("POST "+uploads, always(declaration))
	r.add("PUT "+uploads+"/{versionId}/files/{position}", func() any {
		r.values["uploadUrl"] = begin()
		return picture
	})
	r.add("DELETE "+uploads+"/{versionId}", sent)
	r.add("POST "+uploads+"/{versionId}/finalize", sent)
	r.add("DELETE "+component, r.having("componentId", "POST "+uploads+"/{versionId}/finalize", sent, "componentId"))
}

const projectRoute = "/api/projects/{projectId}"

func (r *routeTimer) atRevision(body object) object {
	body["revision"] = json.Number(field(r.send("GET "+projectRoute+"/revisions?limit=1", nil), "revision"))
	return body
}

func (r *routeTimer) edit() any {
	r.serial++
	return r.atRevision(object{"brief": true, "operations": []object{{"op": "override", "id": "sign", "key": "words.text", "value": fmt.Sprint(r.serial)}}})
}

// edited saves a revision, and returns a body that names it.
func (r *routeTimer) edited() any {
	r.send("POST "+projectRoute+"/edits", r.edit())
	return r.atRevision(object{})
}

func (r *routeTimer) addProjects(game string) {
	whole := always(object{"game": read(game, gameFile)})
	r.add("POST /api/projects", whole)
	r.add("DELETE "+projectRoute, r.having("projectId", "POST /api/projects", whole, "id"))
	r.get("/api/projects", projectRoute, projectRoute+"/components")
	r.add("POST "+projectRoute+"/preview", r.edit)
	r.add("POST "+projectRoute+"/edits", r.edit)
	r.add("POST "+projectRoute+"/undo", r.edited)
	r.add("POST "+projectRoute+"/redo", func() any {
		r.send("POST "+projectRoute+"/undo", r.edited())
		return r.atRevision(object{})
	})
	r.add("POST "+projectRoute+"/restore", func() any {
		to := r.atRevision(object{})["revision"]
		r.edited()
		return r.atRevision(object{"to": to})
	})
	r.get(projectRoute + "/revisions")
}

func (r *routeTimer) addBuilds() {
	const builds, live = projectRoute + "/builds", projectRoute + "/live"
	build := r.having("buildId", "POST "+builds, r.edited, "id")
	var ids [2]string
	for i := range ids {
		build()
		ids[i] = r.values["buildId"]
	}
	publish := func() {
		for _, id := range ids {
			r.send("PUT "+live, object{"buildId": id})
		}
	}
	published := func(body any) func() any {
		return func() any {
			publish()
			return body
		}
	}
	r.add("POST "+builds, r.edited)
	r.add("DELETE "+builds+"/{buildId}", build)
	r.add("PUT "+live, published(object{"buildId": ids[0]}))
	r.add("POST "+projectRoute+"/rollback", published(nil))
	r.add("DELETE "+live, published(nil))
	for _, page := range []string{"/play/{buildId}/", "/games/{projectId}/"} {
		r.add("GET "+page, published(nil))
		r.add("POST "+page+"errors", published(object{"component": "Sign", "version": 1, "line": 2, "column": 1, "kind": "throw", "message": "no way"}))
	}
	r.get(builds, projectRoute+"/errors")
	r.add("DELETE "+projectRoute+"/errors", nil)
}

func (r *routeTimer) demandEveryRoute() {
	var described struct{ Paths map[string]map[string]any }
	check(json.Unmarshal(r.do("GET /api/openapi.json", nil), &described))
	timed := map[string]bool{}
	for _, j := range r.jobs {
		timed[strings.Trim(j.name, "`")] = true
	}
	for path, methods := range described.Paths {
		for method := range methods {
			if route := strings.ToUpper(method) + " " + path; !timed[route] {
				log.Panicf("%s is not timed", route)
			}
		}
	}
}
