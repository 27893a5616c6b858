package pack_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tenon/tenon/pack"
)

func ExampleCheck() {
	ctx := context.Background()
	manifest := []byte(`{
		"name": "Lamp",
		"root": { "type": "container", "id": "lamp", "children": [] },
		"assets": [{ "alias": "glow", "files": ["glow.png"] }]
	}`)
	pkg, found, err := pack.Check(ctx, []pack.File{
		pack.FileOf("component.json", manifest),
		pack.FileOf("glow.png", []byte("not an image")),
	}, pack.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pkg.Name, found[0].File, found[0].Code)
	// Output: Lamp glow.png bad-asset
}
