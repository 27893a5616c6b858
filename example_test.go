package tenon_test

import (
	"context"
	"embed"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tenon/tenon"
)

//go:embed examples/dungeon
var game embed.FS

func ExampleProject_Check() {
	project, err := tenon.Open(fstest.MapFS{
		"hall.scene.toml": {Data: []byte("[entities.gate.door]\nstyle = \"slidign\"\n")},
	}, tenon.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := project.Check(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		fmt.Println(d)
	}
	// Output:
	// hall.scene.toml:2:9: error: "slidign" is not a valid door.style (did you mean "sliding"?)
}

func ExampleProject_LoadScene() {
	project, err := tenon.Open(game, tenon.Options{Root: "examples/dungeon"})
	if err != nil {
		log.Fatal(err)
	}
	hall, err := project.LoadScene("examples/dungeon/scenes/hall.scene.toml")
	if err != nil {
		log.Fatal(err)
	}
	var door struct {
		Style     string
		Locked    bool
		OpenAngle float32
	}
	if err := hall.Entity("gate").Decode("door", &door); err != nil {
		log.Fatal(err)
	}
	var transform struct{ Position struct{ X, Y, Z float32 } }
	if err := hall.Entity("gate").Decode("transform", &transform); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v at %+v\n", door, transform.Position)
	fmt.Println(hall.Entity("east_flame").Parent.Name, hall.Entity("east_flame").Component("light").Get("reach"))
	// Output:
	// {Style:sliding Locked:true OpenAngle:90} at {X:16 Y:0 Z:5}
	// east_post 8.0
}

// Loading is advisory: a fault comes back as a warning, and the scene still loads.
func ExampleProject_LoadScene_advisory() {
	project, err := tenon.Open(fstest.MapFS{
		"hall.scene.toml": {Data: []byte("[entities.gate.door]\nopen_angle = 270.0\n")},
	}, tenon.Options{})
	if err != nil {
		log.Fatal(err)
	}
	hall, err := project.LoadScene("hall.scene.toml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hall.Diagnostics[0].Severity, hall.Diagnostics[0].Code)
	fmt.Println(hall.Entity("gate").Component("door"))
	// Output:
	// warning out-of-range
	// { style = "hinged", locked = false, open_angle = 270.0 }
}
