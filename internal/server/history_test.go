package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/library"
)

func TestAVersionsHistoryFollowsRenamesAndNamesEachFile(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira := w.newUser("mira", "")
	renamed := lamp("Lamp", 2).edited(`"id":"bulb"`, `"id":"globe"`).
		edited(`{"objectId":"bulb","field":"visible"}`, `{"objectId":"globe","field":"visible","was":"bulb.visible","label":"Lit"},{"objectId":"globe","field":"alpha"}`)
	moved := renamed.edited("light.png", "shine.png")
	moved.files = map[string]string{"shine.png": picture(2)}
	for _, step := range []struct {
		next parcel
		want string
	}{
		{lamp("Lamp", 1), ""},
		{renamed, `globe.visible: it was named "bulb.visible"; the object "bulb" was removed; the objects changed; ` +
			`globe.visible: the label changed; "globe.alpha" is now exposed; light.png changed`},
		{moved, "light.png was removed; shine.png was added"},
	} {
		made := mira.publish(step.next)
		history := read[library.History](mira.get(fmt.Sprintf("/api/components/%s/versions/%d/changes", made.ComponentID, made.Version)))
		w.equal("the changes", strings.Join(history.Changes, "; "), step.want)
	}
}
