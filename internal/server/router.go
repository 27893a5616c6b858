package server

import (
	"net/http"
	"strings"

	"github.com/tenon/tenon/internal/refusal"
)

// homePattern is the studio's page. To a ServeMux it is also every GET that no other pattern takes.
const homePattern = "GET /"

// router is the only way to add a route, so patterns has them all, whether or not OpenAPI describes them.
type router struct {
	mux      http.ServeMux
	patterns []string
}

func newRouter() *router {
	routes := new(router)
	routes.mux.HandleFunc("/", routes.refuse)
	return routes
}

func (routes *router) HandleFunc(pattern string, handle func(http.ResponseWriter, *http.Request)) {
	routes.patterns = append(routes.patterns, pattern)
	routes.mux.HandleFunc(pattern, handle)
}

func (routes *router) ServeHTTP(w http.ResponseWriter, r *http.Request) { routes.mux.ServeHTTP(w, r) }

// refuse answers a request that no route takes, which a ServeMux would do in plain text.
func (routes *router) refuse(w http.ResponseWriter, r *http.Request) {
	var methods []string
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete} {
		_, pattern := routes.mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL})
		if pattern != "/" && (pattern != homePattern || r.URL.Path == "/") {
			methods = append(methods, method)
		}
	}
	if methods == nil {
		writeProblem(w, r, errNoRoute)
		return
	}
	allowed := strings.Join(methods, ", ")
	w.Header().Set("Allow", allowed)
	writeProblem(w, r, refusal.WrongMethod.Errorf("this route takes %s, not %s", allowed, r.Method))
}

var errNoRoute = refusal.NotFound.Errorf("there is no such route; /api/openapi.json lists them")
