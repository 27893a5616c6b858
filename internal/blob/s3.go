package blob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const defaultRegion = "us-east-1"

type bucket struct {
	client       *s3.Client
	name, prefix string
}

// OpenS3 returns the store at s3://[KEY:SECRET@]BUCKET[/PREFIX][?endpoint=URL&region=NAME].
// What the address leaves out comes from the usual AWS_ variables, and from nowhere else.
func OpenS3(ctx context.Context, address string) (Store, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "s3" || parsed.Host == "" {
		return nil, errors.New("its address must look like s3://BUCKET/PREFIX?endpoint=URL&region=NAME")
	}
	options, err := clientOptions(parsed)
	if err != nil {
		return nil, err
	}
	store := &bucket{s3.New(options), parsed.Host, strings.Trim(parsed.Path, "/")}
	if err := store.Ping(ctx); err != nil {
		return nil, fmt.Errorf("the bucket %s must exist, and the access key must be allowed to use it: %w", store.name, err)
	}
	return store, nil
}

func clientOptions(address *url.URL) (s3.Options, error) {
	query := address.Query()
	for name := range query {
		if name != "endpoint" && name != "region" {
			return s3.Options{}, fmt.Errorf("its address takes endpoint and region, not %q", name)
		}
	}
	key := aws.Credentials{
		AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: os.Getenv("AWS_SESSION_TOKEN"),
	}
	if secret, ok := address.User.Password(); ok {
		key = aws.Credentials{AccessKeyID: address.User.Username(), SecretAccessKey: secret}
	}
	if !key.HasKeys() {
		return s3.Options{}, errors.New("there is no access key: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	options := s3.Options{
		Region:      cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), defaultRegion),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return key, nil }),
		// The SDK's checksums would need a body that can be read twice, or trailers that not every S3 server takes.
		RequestChecksumCalculation: aws.RequestChecksumCalculationWhenRequired,
		ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
	}
	if endpoint := cmp.Or(query.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")); endpoint != "" {
		options.BaseEndpoint, options.UsePathStyle = &endpoint, true
	}
	return options, nil
}

func (b *bucket) object(key string) *string { return new(path.Join(b.prefix, key)) }

func (b *bucket) Put(ctx context.Context, key string, content io.Reader, size int64) error {
	if size == 0 {
		content = http.NoBody
	}
	_, err := b.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &b.name, Key: b.object(key), Body: io.LimitReader(content, size), ContentLength: &size},
		s3.WithAPIOptions(v4.SwapComputePayloadSHA256ForUnsignedPayloadMiddleware),
		func(options *s3.Options) { options.Retryer = aws.NopRetryer{} })
	return err
}

func (b *bucket) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	get := func(span *string) (*s3.GetObjectOutput, error) {
		return b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: b.object(key), Range: span})
	}
	whole, err := get(nil)
	if err != nil {
		return nil, err
	}
	return &download{get: get, ReadCloser: whole.Body, size: aws.ToInt64(whole.ContentLength)}, nil
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: b.object(key)})
	return err
}

func (b *bucket) Ping(ctx context.Context) error {
	_, err := b.client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name})
	return err
}

// download reads an object, and asks again only when a read does not go on from the last.
type download struct {
	get func(span *string) (*s3.GetObjectOutput, error)
	io.ReadCloser
	// The body is at streamed, and the next Read is at offset.
	size, streamed, offset int64
}

func (d *download) Read(p []byte) (int, error) {
	if d.offset >= d.size {
		return 0, io.EOF
	}
	if d.offset != d.streamed {
		rest, err := d.get(new(fmt.Sprintf("bytes=%d-", d.offset)))
		if err != nil {
			return 0, err
		}
		d.Close()
		d.ReadCloser = rest.Body
	}
	n, err := d.ReadCloser.Read(p)
	d.offset += int64(n)
	d.streamed = d.offset
	return n, err
}

func (d *download) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += d.offset
	case io.SeekEnd:
		offset += d.size
	}
	if offset < 0 {
		return 0, errors.New("seek before the start of an object")
	}
	d.offset = offset
	return offset, nil
}
