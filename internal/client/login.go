package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/value"
)

// The variables that take the place of a saved login, and the one that moves its folder.
const (
	ServerVariable = "TENON_SERVER"
	TokenVariable  = "TENON_TOKEN"
	ConfigVariable = "TENON_CONFIG_DIR"
)

// Login is a server's origin, and a token for it.
type Login struct {
	Server string `json:"server"`
	Token  string `json:"token"`
}

// Origin returns the scheme and host of a server's address. Without a scheme it is https, unless the host is this machine.
func Origin(address string) (string, error) {
	full := strings.TrimSpace(address)
	hasScheme := strings.Contains(full, "://")
	if !hasScheme {
		full = "https://" + full
	}
	parsed, err := url.Parse(full)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.Trim(parsed.Path, "/") != "" {
		return "", fmt.Errorf("%s is not a server's address, such as https://tenon.example.com, with no path", value.Quote(address))
	}
	if ip, _ := netip.ParseAddr(parsed.Hostname()); !hasScheme && (ip.IsLoopback() || parsed.Hostname() == "localhost") {
		parsed.Scheme = "http"
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host), nil
}

func loginFile() (_ string, err error) {
	dir := os.Getenv(ConfigVariable)
	if dir == "" {
		dir, err = os.UserConfigDir()
		dir = filepath.Join(dir, "tenon")
	}
	return filepath.Join(dir, "login.json"), err
}

// SavedLogin returns what [Login.Save] wrote, or the zero Login.
func SavedLogin() (login Login, err error) {
	file, err := loginFile()
	if err != nil {
		return login, err
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return login, nil
	} else if err == nil && json.Unmarshal(text, &login) != nil {
		err = fmt.Errorf("%s is damaged: run `tenon login URL`", file)
	}
	return login, err
}

// CurrentLogin returns the login that the environment gives, or else the saved one. A saved token goes only to its own server.
func CurrentLogin() (login Login, err error) {
	login.Token = strings.TrimSpace(os.Getenv(TokenVariable))
	if address := os.Getenv(ServerVariable); address != "" {
		if login.Server, err = Origin(address); err != nil || login.Token != "" {
			return login, err
		}
	}
	saved, err := SavedLogin()
	if err == nil && (saved.Server == "" || login.Server != "" && login.Server != saved.Server) {
		err = fmt.Errorf("you are not signed in: run `tenon login URL`, or set %s and %s", ServerVariable, TokenVariable)
	}
	if login.Token != "" {
		saved.Token = login.Token
	}
	return saved, err
}

// Save keeps the login where only this user can read it.
func (l Login) Save() error {
	file, err := loginFile()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return disk.Stream(file, disk.Private, func(w io.Writer) error { return json.NewEncoder(w).Encode(l) })
}

// TokenFor trades a password for a new API token.
func TokenFor(ctx context.Context, origin, name, password, label string) (_ string, err error) {
	c := New(Login{Server: origin})
	if c.http.HTTPClient.Jar, err = cookiejar.New(nil); err != nil {
		return "", err
	}
	if err := c.call(ctx, http.MethodPost, "/api/session", map[string]string{"name": name, "password": password}, new(account.User)); err != nil {
		return "", err
	}
	var token account.Token
	if err := c.call(ctx, http.MethodPost, "/api/tokens", map[string]string{"label": label}, &token); err != nil {
		return "", err
	}
	return token.Secret, c.call(ctx, http.MethodDelete, "/api/session", nil, nil)
}

// User returns whose token the client has.
func (c *Client) User(ctx context.Context) (user account.User, err error) {
	err = c.call(ctx, http.MethodGet, "/api/session", nil, &user)
	return user, err
}
