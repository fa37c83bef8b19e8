package cli_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"testing"

	"github.com/throng/throng/internal/runner"
)

func TestVersionIsTheBuildThatResultsName(t *testing.T) {
	u := newUser(t)
	var got struct{ Version, Go, Platform string }
	if err := json.Unmarshal(u.throng(0, "version", "--json").out.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if got.Version+" "+got.Go != runner.Build() || got.Platform != runtime.GOOS+"/"+runtime.GOARCH {
		t.Errorf("got %+v for build %s", got, runner.Build())
	}
	u.sees(&u.throng(0, "version").out, fmt.Sprintln("throng", got.Version, got.Go, got.Platform))
}
