package client

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/pack"
)

// Download returns the files of a version, having compared each with its hash.
func (c *Client) Download(ctx context.Context, version library.Version) ([]pack.File, error) {
	room := int64(pack.MaxUnpackedSize)
	for _, file := range version.Files {
		if room -= max(file.Size, 0); room < 0 {
			return nil, fmt.Errorf("%s v%d is larger than %d MB", version.Name, version.Number, pack.MaxUnpackedSize>>20)
		}
	}
	files := make([]pack.File, len(version.Files))
	err := transferEach(ctx, len(files), func(ctx context.Context, i int) error {
		file := version.Files[i]
		address := fmt.Sprintf("%s%s/versions/%d/files/%s", c.login.Server, componentPath(version.ComponentID), version.Number, url.PathEscape(file.Name))
		content, err := c.download(ctx, address, file)
		if err != nil {
			return fmt.Errorf("download %s of %s v%d: %w", file.Name, version.Name, version.Number, err)
		}
		files[i] = pack.FileOf(file.Name, content)
		return nil
	})
	return files, err
}

func (c *Client) download(ctx context.Context, address string, file library.File) ([]byte, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.login.Token)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", c.login.Server, response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, file.Size))
	if sum := sha256.Sum256(content); err == nil && hex.EncodeToString(sum[:]) != file.SHA256 {
		return nil, fmt.Errorf("what %s sent does not have the file's hash", c.login.Server)
	}
	return content, err
}
