package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/internal/client"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/pack"
)

func TestPublishingMakesOneVersionThoughTheFirstAnswerToEachRequestIsLost(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira, proxy := w.newUser("mira", ""), httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: w.hosts[0]})
	var seen sync.Map
	lossy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if _, again := seen.LoadOrStore(r.URL.Path, true); again {
			proxy.ServeHTTP(out, r)
			return
		}
		proxy.ServeHTTP(httptest.NewRecorder(), r)
		out.WriteHeader(http.StatusBadGateway)
		_, _ = io.WriteString(out, "lost")
	}))
	defer lossy.Close()
	pkg, _, err := pack.Load(t.Context(), os.DirFS("../../examples/components"), "coin", pack.Options{})
	w.check(err)
	api := client.New(client.Login{Server: lossy.URL, Token: strings.TrimPrefix(mira.header.Get("Authorization"), "Bearer ")})
	made := must(api.Publish(t.Context(), pkg, func(sent, total int64) { w.equal("progress is within the total", sent <= total, true) }))
	mira.hasWhole(made, exampleCoin().withFile("component.json", exampleCoin().manifest))
	w.sweepAfter(library.UploadLifetime)
	w.equal("versions and objects", []int{w.rows("versions"), w.objects()}, []int{1, 6})
}
