package library

import (
	"encoding/base64"
	"math"
	"strconv"

	"github.com/tenon/tenon/internal/refusal"
)

var errBadCursor = refusal.Invalid.Errorf("the cursor is not one that a page gave as nextCursor")

// decodeCursor returns the text after which a list by name goes on.
func decodeCursor(cursor string) (string, error) {
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if after := string(decoded); err == nil && after == storable(after) {
		return after, nil
	}
	return "", errBadCursor
}

// numberCursor returns the number below which a history goes on.
func numberCursor(cursor string) (int64, error) {
	if cursor == "" {
		return math.MaxInt64, nil
	}
	before, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil {
		return 0, errBadCursor
	}
	return before, nil
}
