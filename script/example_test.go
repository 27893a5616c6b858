package script_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/script"
)

func ExamplePlay() {
	ctx, components := context.Background(), os.DirFS("../examples/components")
	pkg, found, err := pack.Load(ctx, components, "coin", pack.Options{})
	if err != nil || found.HasErrors() {
		log.Fatal(err, found)
	}
	result, err := script.Play(ctx, pkg, script.Plan{Frames: 90, Inputs: []script.Input{{Frame: 10, Event: "coin:spin"}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, event := range result.Events {
		fmt.Println(event.Frame, event.Name)
	}
	// Output:
	// 10 coin:spin
	// 46 score:add
}
