package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"time"
)

const stageTarget = 2

// studio has the server's tests take the times, since they can drive Chromium.
func studio(*bench) {
	measure := exec.Command("go", "test", "-count=1", "-v", "-run", "TestACrowdedStage", "./internal/server")
	measure.Dir, measure.Env = "..", append(os.Environ(), "TENON_BENCH=1")
	output := must(measure.Output())
	taken := func(work string, copies int) time.Duration {
		found := regexp.MustCompile(fmt.Sprintf(`%s among %d: (\S+)`, work, copies)).FindSubmatch(output)
		if found == nil {
			check(fmt.Errorf("the studio was not timed:\n%s", output))
		}
		return must(time.ParseDuration(string(found[1])))
	}
	for _, work := range []string{"select a copy", "show an edit", "save an edit"} {
		costs("studio: "+work+" among 2,000", taken(work, 2000), "among 20", taken(work, 20), stageTarget)
	}
}
