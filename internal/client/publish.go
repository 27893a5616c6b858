package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
)

const cancelTimeout = 3 * time.Second

// Publish uploads a package that has passed its check. progress is told how many bytes are sent, which falls when a file is sent again.
func (c *Client) Publish(ctx context.Context, pkg *pack.Package, progress func(sent, total int64)) (result server.Finalized, err error) {
	declared, files, err := Declare(pkg)
	if err != nil {
		return result, err
	}
	var upload server.Upload
	if err := c.call(ctx, http.MethodPost, "/api/components/uploads", declared, &upload); err != nil {
		return result, err
	}
	path := "/api/components/uploads/" + url.PathEscape(upload.VersionID)
	if err = c.sendFiles(ctx, files, upload.Files, progress); err == nil {
		err = c.call(ctx, http.MethodPost, path+"/finalize", nil, &result)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer cancel()
		_ = c.call(ctx, http.MethodDelete, path, nil, nil) // It frees the quota sooner than the upload's expiry would.
	}
	return result, err
}

// Declare returns a package's declaration, and the files that it does not hold itself.
func Declare(pkg *pack.Package) (declared library.Declaration, files []pack.File, err error) {
	for _, file := range pkg.Files {
		switch {
		case file.Name() == pack.ManifestName:
			if declared.Package, err = quoted(file); err != nil {
				return declared, nil, err
			}
		case pkg.Script != nil && file.Path == pkg.Script.File.Path:
			declared.Script = &library.DeclaredScript{Name: file.Name(), Source: string(pkg.Script.Source.Text)}
		default:
			contentType := library.File{Name: file.Name()}.MediaType()
			declared.Files = append(declared.Files, library.DeclaredFile{Name: file.Name(), ContentType: contentType, Size: file.Size})
			files = append(files, file)
		}
	}
	return declared, files, nil
}

// quoted returns a text file as a JSON string, whatever its encoding.
func quoted(file pack.File) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	raw, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	source, err := new(syntax.Reader).Decode(file.Path, raw)
	if err != nil {
		return nil, err
	}
	return json.Marshal(string(source.Text))
}

func (c *Client) sendFiles(ctx context.Context, files []pack.File, targets []server.UploadFile, progress func(sent, total int64)) error {
	if len(targets) != len(files) {
		return fmt.Errorf("the server gave %d upload URLs for %d files", len(targets), len(files))
	}
	var sent, total int64
	for _, file := range files {
		total += file.Size
	}
	var counting sync.Mutex
	counts := make([]int64, len(files))
	return transferEach(ctx, len(files), func(ctx context.Context, i int) error {
		// A file that is sent again counts from nothing.
		report := func(count int64) {
			counting.Lock()
			defer counting.Unlock()
			sent, counts[i] = sent+count-counts[i], count
			progress(sent, total)
		}
		request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPut, targets[i].URL, func() (io.Reader, error) {
			content, err := files[i].Open()
			return &countingReader{content, 0, report}, err
		})
		if err == nil {
			request.ContentLength = files[i].Size
			err = c.send(request, nil)
		}
		if err != nil {
			return fmt.Errorf("cannot upload %s: %w", files[i].Path, err)
		}
		return nil
	})
}

type countingReader struct {
	io.ReadCloser
	count  int64
	report func(int64)
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.count += int64(n)
	r.report(r.count)
	return n, err
}
