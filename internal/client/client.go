// Package client owns the command line's side of the library's API: requests
// with retries, publishing a package, and the login that is saved between commands.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/internal/server"
	"github.com/tenon/tenon/value"
)

const (
	maxRetries = 5
	firstWait  = 200 * time.Millisecond
	// answerTimeout allows for the check of a large package.
	answerTimeout = 5 * time.Minute
	pageSize      = "200"
)

// Client calls one server as one user.
type Client struct {
	login Login
	http  *retryablehttp.Client
}

// New returns a client. It tries a request again, after a growing wait, if the connection or the server fails.
func New(login Login) *Client {
	c := &Client{login, retryablehttp.NewClient()}
	c.http.Logger, c.http.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	c.http.RetryMax, c.http.RetryWaitMin = maxRetries, firstWait
	c.http.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err == nil && response.StatusCode == http.StatusTooManyRequests {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	transport := c.http.HTTPClient.Transport.(*http.Transport)
	transport.ResponseHeaderTimeout, transport.MaxIdleConnsPerHost = answerTimeout, mostTransfers
	return c
}

// call sends in as JSON and reads the answer into out. Either may be nil.
func (c *Client) call(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, c.login.Server+path, body.Bytes())
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.login.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.login.Token)
	}
	return c.send(request, out)
}

func (c *Client) send(request *retryablehttp.Request, out any) error {
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The URL is left out, since that of an upload is a secret.
		return fmt.Errorf("cannot reach %s://%s: %w", request.URL.Scheme, request.URL.Host, failed.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	var problem server.Problem
	switch succeeded := response.StatusCode < http.StatusMultipleChoices; {
	case err != nil:
		return fmt.Errorf("the answer of %s broke off: %w", c.login.Server, err)
	case succeeded && (out == nil || json.Unmarshal(text, out) == nil):
		return nil
	case succeeded || json.Unmarshal(text, &problem) != nil || problem.Status == 0:
		return fmt.Errorf("%s does not answer as a Tenon server does: %s", c.login.Server, response.Status)
	case len(problem.Diagnostics) > 0:
		return &diag.Failure{Reason: problem.Message, Found: problem.Diagnostics}
	case problem.Status == http.StatusUnauthorized && c.login.Token != "":
		return fmt.Errorf("%s does not take this token: run `tenon login`", c.login.Server)
	}
	return &problem
}

// Components lists the newest version of every component whose name holds a text.
func (c *Client) Components(ctx context.Context, search string) ([]library.Summary, error) {
	all := []library.Summary{}
	for cursor := ""; ; {
		var page library.ComponentPage
		err := c.call(ctx, http.MethodGet, "/api/components?"+url.Values{"search": {search}, "cursor": {cursor}, "limit": {pageSize}}.Encode(), nil, &page)
		if all, cursor = append(all, page.Components...), page.Next; err != nil || cursor == "" {
			return all, err
		}
	}
}

// Find returns the newest version of the component of a name.
func (c *Client) Find(ctx context.Context, name string) (library.Summary, error) {
	var page library.ComponentPage
	if err := c.call(ctx, http.MethodGet, "/api/components?name="+url.QueryEscape(name), nil, &page); err != nil {
		return library.Summary{}, err
	} else if name != "" && len(page.Components) == 1 {
		return page.Components[0], nil
	}
	all, err := c.Components(ctx, "")
	names := make([]string, len(all))
	for i, component := range all {
		names[i] = component.Name
	}
	hint := "`tenon library list` shows what it has"
	if meant := diag.NewNames(names).Suggest(name); meant != "" {
		hint = value.DidYouMean(meant)
	}
	return library.Summary{}, cmp.Or(err, refusal.NotFound.Errorf("your library has no component %s; %s", value.Quote(name), hint))
}

func componentPath(id string) string { return "/api/components/" + url.PathEscape(id) }

// Versions lists all of a component's versions, newest first.
func (c *Client) Versions(ctx context.Context, componentID string) (all []library.Summary, err error) {
	for cursor := ""; ; {
		var page library.VersionPage
		err := c.call(ctx, http.MethodGet, componentPath(componentID)+"/versions?"+url.Values{"cursor": {cursor}, "limit": {pageSize}}.Encode(), nil, &page)
		if all, cursor = append(all, page.Versions...), page.Next; err != nil || cursor == "" {
			return all, err
		}
	}
}

// Version returns one version of a component.
func (c *Client) Version(ctx context.Context, componentID string, number int64) (version library.Version, err error) {
	err = c.call(ctx, http.MethodGet, componentPath(componentID)+"/versions/"+strconv.FormatInt(number, 10), nil, &version)
	return version, err
}

// ChosenVersion is Version for a number that a user gave, of a component that Find has returned.
func (c *Client) ChosenVersion(ctx context.Context, newest library.Summary, number int64) (library.Version, error) {
	if number < 1 || number > newest.Number {
		return library.Version{}, refusal.NotFound.Errorf("%s has no v%d; its newest is v%d", value.Quote(newest.Name), number, newest.Number)
	}
	return c.Version(ctx, newest.ComponentID, number)
}

// Delete removes a component.
func (c *Client) Delete(ctx context.Context, componentID string) error {
	return c.call(ctx, http.MethodDelete, componentPath(componentID), nil, nil)
}

// Storage returns how much the team keeps.
func (c *Client) Storage(ctx context.Context) (storage library.Storage, err error) {
	err = c.call(ctx, http.MethodGet, "/api/storage", nil, &storage)
	return storage, err
}
