package server_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestARequestIsTakenAtEachLimitAndRefusedJustPastIt(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira := w.newUser("mira", "")
	project := mira.newProject("Limits")
	padded := func(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }
	for _, c := range []struct {
		limit, refusal int
		mention        string
		send           func(n int) reply
	}{
		{16 << 20, 413, "too large", func(n int) reply {
			return mira.do("POST", uploads, padded(string(must(json.Marshal(lamp("Lamp", 1).declaration()))), n))
		}},
		{255, 422, `"limit"`, func(n int) reply {
			return mira.do("POST", uploads, lamp("Lamp", 1).withFile(strings.Repeat("n", n), "x").declaration())
		}},
		{200, 422, "limit", func(n int) reply { return mira.get(fmt.Sprint("/api/components?limit=", n)) }},
		{100, 400, "100 characters", func(n int) reply { return mira.do("POST", "/api/tokens", object{"label": strings.Repeat("é", n)}) }},
		{256, 400, "256 characters", func(n int) reply {
			return w.newUser(fmt.Sprint("user", n), "").do("PUT", "/api/password", object{"password": strings.Repeat("é", n)})
		}},
		{200, 422, "operations", func(n int) reply {
			return project.send("/preview", slices.Repeat([]object{{"op": "set", "field": "name", "value": "n"}}, n)...)
		}},
	} {
		c.send(c.limit).is(200)
		c.send(c.limit+1).is(c.refusal, c.mention)
	}
	const game = `{"format": 1, "name": "n", "scenes": [{"id": "s"}]}`
	mira.do("POST", "/api/projects", object{"game": padded(game, 16<<20+1)}).is(400, "16 MiB")
}
