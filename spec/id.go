package spec

import (
	"errors"
	"fmt"
	"strings"
)

// NonEmpty refuses "".
func NonEmpty(text string) error {
	if text == "" {
		return errors.New("must be a non-empty string")
	}
	return nil
}

// ValidID accepts any non-empty id without a colon, and "pack:name" if both halves are letters, digits and _.
func ValidID(id string) error {
	switch pack, name, namespaced := strings.Cut(id, ":"); {
	case !namespaced:
		return NonEmpty(id)
	case !isWord(pack):
		return fmt.Errorf("invalid pack id '%s' in '%s' (letters/digits/_ only)", pack, id)
	case !isWord(name):
		return fmt.Errorf("invalid name '%s' in '%s' (letters/digits/_ only)", name, id)
	default:
		return nil
	}
}

func isWord(text string) bool {
	for _, c := range []byte(text) {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') && c != '_' {
			return false
		}
	}
	return text != ""
}
