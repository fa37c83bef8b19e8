// Release builds Throng's archives. Run it at the top of a git checkout:
//
//	go run ./scripts/release [-out DIR] [-wheels] [OS/ARCH...]
//
// One commit and one version of Go give the same bytes.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const program = "./cmd/throng"

// A platform is OS/ARCH.
type platform string

var platforms = []platform{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func (p platform) windows() bool { return strings.HasPrefix(string(p), "windows/") }

func (p platform) binary() string {
	if p.windows() {
		return "throng.exe"
	}
	return "throng"
}

// command builds for the platform, whatever the user's own settings of Go.
func (p platform) command(name string, args ...string) *exec.Cmd {
	system, processor, _ := strings.Cut(string(p), "/")
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0",
		"GOFLAGS=-buildvcs=true", "GOWORK=off", "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	return cmd
}

// generated maps files of an archive to the commands that print them.
var generated = map[string]string{
	"study.schema.json":       "schema",
	"completions/throng.bash": "completion bash",
	"completions/_throng":     "completion zsh",
	"completions/throng.fish": "completion fish",
}

type release struct {
	out, scratch string
	version      string
	committed    time.Time
	common       map[string][]byte // files of every archive
	sums         map[string][sha256.Size]byte
}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the folder to write to")
	wheels := flag.Bool("wheels", false, "build the Python wheels too, with pip")
	flag.Parse()
	var chosen []platform
	for _, name := range flag.Args() {
		if chosen = append(chosen, platform(name)); !slices.Contains(platforms, platform(name)) {
			log.Fatalf("release: %s is not a platform; after any flags, name some of %v", name, platforms)
		}
	}
	if chosen == nil {
		chosen = platforms
	}
	if err := run(*out, chosen, *wheels); err != nil {
		log.Fatal("release: ", err)
	}
}

func run(out string, chosen []platform, wheels bool) error {
	scratch, err := os.MkdirTemp("", "throng-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	r := &release{out: out, scratch: scratch, common: map[string][]byte{}, sums: map[string][sha256.Size]byte{}}
	if err := r.prepare(); err != nil {
		return err
	}
	for _, p := range chosen {
		licences, err := noticesFor(p)
		if err == nil {
			err = r.archive(p, licences)
		}
		if err == nil && wheels {
			err = r.wheel(p, licences)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
	}
	var lines []byte
	for _, name := range slices.Sorted(maps.Keys(r.sums)) {
		lines = fmt.Appendf(lines, "%x  %s\n", r.sums[name], name)
	}
	return r.publish("SHA256SUMS", lines)
}

// build returns the path of the platform's binary.
func (r *release) build(p platform) (string, error) {
	path := filepath.Join(r.scratch, string(p), p.binary())
	return path, p.command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, program).Run()
}

// prepare learns what all platforms share from a build for this one.
func (r *release) prepare() error {
	own, err := r.build(platform(runtime.GOOS + "/" + runtime.GOARCH))
	if err != nil {
		return fmt.Errorf("building %s: %w", program, err)
	}
	info, err := buildinfo.ReadFile(own)
	if err != nil {
		return err
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			r.committed, _ = time.Parse(time.RFC3339, setting.Value)
		}
	}
	if r.version = info.Main.Version; r.committed.IsZero() {
		return errors.New("the version comes from git; run this in a clone of the repository")
	}
	for name, command := range generated {
		if r.common[name], err = exec.Command(own, strings.Fields(command)...).Output(); err != nil {
			return fmt.Errorf("throng %s: %w", command, err)
		}
	}
	for _, name := range []string{"LICENSE", "README.md", "CITATION.cff"} {
		if r.common[name], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	return os.MkdirAll(r.out, 0o777)
}

func (r *release) archive(p platform, licences []byte) error {
	path, err := r.build(p)
	if err != nil {
		return err
	}
	b := bundle{name: "throng_" + r.version + "_" + strings.ReplaceAll(string(p), "/", "_"), dated: r.committed, files: maps.Clone(r.common), binary: p.binary()}
	b.files["THIRD_PARTY_LICENSES.txt"] = licences
	if b.files[b.binary], err = os.ReadFile(path); err != nil {
		return err
	}
	pack, extension := b.tarGz, ".tar.gz"
	if p.windows() {
		pack, extension = b.zip, ".zip"
	}
	packed, err := pack()
	if err != nil {
		return err
	}
	return r.publish(b.name+extension, packed)
}

func (r *release) wheel(p platform, licences []byte) error {
	folder := filepath.Join(r.scratch, string(p))
	pip := p.command("python3", "-m", "pip", "wheel", "--quiet", "--disable-pip-version-check", "--no-deps", "--wheel-dir", folder, "./python")
	path := filepath.Join(folder, "notices")
	pip.Env = append(pip.Env, "THRONG_NOTICES="+path)
	if err := os.WriteFile(path, licences, 0o666); err != nil {
		return err
	}
	err := pip.Run()
	built, _ := filepath.Glob(filepath.Join(folder, "*.whl"))
	if err != nil || len(built) != 1 {
		return errors.Join(errors.New("pip built no wheel"), err)
	}
	packed, err := os.ReadFile(built[0])
	if err != nil {
		return err
	}
	return r.publish(filepath.Base(built[0]), packed)
}

func (r *release) publish(name string, content []byte) error {
	path := filepath.Join(r.out, name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return err
	}
	r.sums[name] = sha256.Sum256(content)
	fmt.Println(path)
	return nil
}
