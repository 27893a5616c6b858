package server_test

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tenon/tenon/internal/account"
)

const password = "correct horse"

type object = map[string]any

// session returns the browser that a reply signed in.
func (r reply) session() caller {
	cookie := must(http.ParseSetCookie(r.is(200).header.Get("Set-Cookie")))
	r.equal("the cookie is kept from scripts and other sites", cookie.HttpOnly && cookie.SameSite == http.SameSiteLaxMode, true)
	return r.nobody().with("Cookie", cookie.Name+"="+cookie.Value)
}

func (w *world) signIn(name, password string) reply {
	return w.nobody().do("POST", "/api/session", object{"name": name, "password": password})
}

func (w *world) userWithPassword(name string) caller {
	c := w.newUser(name, "")
	c.do("PUT", "/api/password", object{"password": password}).is(200)
	return c
}

func TestTheSetUpLinkMakesTheFirstAccountAndNoOther(t *testing.T) {
	onEachStore(t, func(w *world) {
		code, other := must(w.library.Accounts.SetUpCode(w.Context())), must(w.library.Accounts.SetUpCode(w.Context()))
		submit := func(code, name, password string) reply {
			return w.nobody().do("POST", "/api/users", object{"code": code, "name": name, "password": password})
		}
		w.nobody().get("/join?code="+code).is(200, "/studio/main.js")
		submit("guess", "mira", password).is(403)
		submit(code, "mira", "short").is(400, "from 8 to 256")
		submit(code, `"><b>`, password).is(400, "is not a user name")
		submit(code, "Mira", password).session().get("/api/session").is(200, `"name":"mira"`, `"owner":true`)
		submit(code, "zed", password).is(403)
		submit(other, "zed", password).is(403)
		w.equal("a code once there is a user", must(w.library.Accounts.SetUpCode(w.Context())), "")
	})
}

func TestASessionEndsOnSigningOutOnANewPasswordAndInTime(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.userWithPassword("mira")
		first, second := w.signIn("MIRA", password).session(), w.signIn("mira", password).session()
		first.do("DELETE", "/api/session", nil).is(204)
		first.get("/api/session").is(401)
		second.do("PUT", "/api/password", object{"password": "another one"}).is(403)
		third := second.do("PUT", "/api/password", object{"currentPassword": password, "password": "another one"}).session()
		second.get("/api/session").is(401)
		w.signIn("mira", password).is(401)
		third.get("/api/session").is(200)
		w.ahead.Add(int64(account.SessionLifetime))
		third.get("/api/session").is(401)
		w.sweepAfter(0)
		mira.get("/api/session").is(200)
		w.equal("credentials", w.rows("credentials"), 1)
	})
}

func TestWrongPasswordsAreLimitedAcrossReplicasEvenAllAtOnce(t *testing.T) {
	onEachStore(t, func(w *world) {
		w.userWithPassword("mira")
		w.newUser("theo", "")
		for _, name := range []string{"theo", "nobody", "no\x00body"} {
			w.signIn(name, "").is(401, "the name or the password is wrong")
		}
		var judged atomic.Int64
		var guessing sync.WaitGroup
		for range 2 * account.MaxAttemptsPerName {
			guessing.Go(func() {
				if w.signIn("mira", "a wrong guess").status != 429 {
					judged.Add(1)
				}
			})
		}
		guessing.Wait()
		w.equal("guesses judged", judged.Load(), int64(account.MaxAttemptsPerName))
		w.signIn("mira", password).is(429)
		for range account.MaxAttemptsPerAddress {
			w.signIn("mira", "")
		}
		w.signIn("fresh", password).is(429)
		w.ahead.Add(int64(account.AttemptWindow))
		w.signIn("mira", password).is(200)
	})
}

func TestAPageOfAnotherSiteCannotUseTheSession(t *testing.T) {
	onEachStore(t, func(w *world) {
		made := w.userWithPassword("mira").publish(lamp("Lamp", 1))
		browser := w.signIn("mira", password).session()
		for _, header := range [][2]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://elsewhere.test"}, {"Origin", "null"}} {
			browser.with(header[0], header[1]).do("DELETE", componentURL(made), nil).is(403)
		}
		browser.with("Sec-Fetch-Site", "same-origin").do("DELETE", componentURL(made), nil).is(204)
	})
}

func TestATokenIsShownOnceStoredHashedAndCanBeRevoked(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		mira.do("POST", "/api/tokens", object{"label": "a\x00b"}).is(400)
		token := read[account.Token](mira.do("POST", "/api/tokens", object{"label": "nightly"}))
		tool := w.nobody().with("Authorization", "Bearer "+token.Secret)
		w.equal("the list shows it", strings.Contains(string(tool.get("/api/tokens").is(200, "nightly").body), token.Secret), false)
		w.equal("rows that hold it", w.rows("credentials WHERE id || secret_hash || label LIKE '%"+token.Secret+"%'"), 0)
		mira.do("DELETE", "/api/tokens/"+token.ID, nil).is(204)
		tool.get("/api/tokens").is(401)
	})
}

func TestAnInvitedMemberSharesTheLibraryUntilRemoved(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		invite := func() string { return read[map[string]string](mira.do("POST", "/api/team/invitations", nil))["code"] }
		join := func(code, name string) reply {
			return w.nobody().do("POST", "/api/users", object{"code": code, "name": name, "password": password})
		}
		code, stale := invite(), invite()
		join(code, "MIRA").is(409)
		joined := join(code, "theo")
		join(code, "zed").is(403)
		theo := joined.session()
		made := theo.publish(lamp("Lamp", 1))
		theo.get("/api/team/members").is(200, `"mira"`, `"theo"`)
		theo.do("POST", "/api/team/invitations", nil).is(403)
		theo.do("DELETE", "/api/team/members/"+mira.user.ID, nil).is(403)
		mira.do("DELETE", "/api/team/members/"+mira.user.ID, nil).is(409)
		mira.do("DELETE", "/api/team/members/"+read[account.User](joined).ID, nil).is(204)
		theo.get("/api/components").is(401)
		mira.get(versionURL(made)).is(200, `"createdBy":"theo"`)
		w.ahead.Add(int64(account.InvitationLifetime))
		join(stale, "zed").is(403)
	})
}
