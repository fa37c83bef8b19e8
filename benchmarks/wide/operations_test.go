//go:build unix

package wide

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// An operation is one thing that a user does, in a process of its own.
type operation struct {
	name string
	// uses lists commands as "throng run", and endpoints as "GET /study".
	uses []string
	do   func(*folder) cost
}

// onModel ends a command that needs a model. The study is study.yaml, and its results are study.throng.
const onModel = " --model compatible/fake --base-url $URL"

func (f *folder) throng(line string, more ...string) *process {
	return f.process(f.binary, append(strings.Fields(strings.ReplaceAll(line, "$URL", f.model)), more...)...)
}

// command splits a line at its spaces, and adds any further arguments whole.
func command(line string, more ...string) operation {
	name, _, _ := strings.Cut(line, " --model")
	return operation{name, []string{"throng " + strings.Fields(line)[0]}, func(f *folder) cost { return f.throng(line, more...).start().end(0) }}
}

// prepared writes a results file that is paused before its first step.
func prepared(name string) operation {
	return operation{"run --prepare", nil, func(f *folder) cost { return f.throng("run study.yaml --prepare --out " + name).start().end(3) }}
}

// onCluster runs the study with one worker, and counts both processes.
var onCluster = operation{"run with a worker", []string{"throng worker"}, func(f *folder) cost {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	f.must(free.Close())
	address := free.Addr().String()
	run := f.throng("run study.yaml --out cluster.throng --cluster-listen " + address).start()
	worker := f.throng("worker --cluster nats://" + address + " --base-url $URL").start()
	coordinating := run.end(0)
	f.must(worker.Process.Signal(syscall.SIGTERM))
	working := worker.end(0)
	return cost{coordinating.seconds + working.seconds, max(coordinating.mebibytes, working.mebibytes)}
}}

// A request is "METHOD /path?query", and then any body. In that, $STUDY is the study's text, and $VERSION is the last reply's.
// One that ends in " until STATE" is repeated until the reply has that state.
type request string

// api starts a server for some requests, which are about study.throng unless they name a file.
func api(requests ...request) operation {
	o := operation{uses: []string{"throng serve"}}
	for _, r := range requests {
		method, path, _, _ := r.parts()
		o.uses = append(o.uses, method+" "+path.Path)
	}
	o.name = strings.Join(o.uses[1:], ", ")
	o.do = func(f *folder) cost {
		server := f.throng("serve --addr 127.0.0.1:0 --with-stdin --base-url $URL")
		input, err := server.StdinPipe()
		f.must(err)
		output, err := server.StdoutPipe()
		f.must(err)
		server.start()
		line, err := bufio.NewReader(output).ReadString('\n')
		f.must(err)
		link, err := url.Parse(strings.TrimSpace(line[strings.LastIndex(line, " "):]))
		f.must(err)
		for _, r := range requests {
			for !r.send(f, link.Host) {
				time.Sleep(200 * time.Millisecond)
			}
		}
		f.must(input.Close())
		return server.end(0)
	}
	return o
}

// each gives every request a server of its own.
func each(requests ...request) (operations []operation) {
	for _, r := range requests {
		operations = append(operations, api(r))
	}
	return operations
}

func (r request) parts() (method string, path *url.URL, body, awaited string) {
	rest, awaited, _ := strings.Cut(string(r), " until ")
	method, rest, _ = strings.Cut(rest, " ")
	target, body, _ := strings.Cut(rest, " ")
	path = &url.URL{}
	if path.Path, path.RawQuery, _ = strings.Cut(target, "?"); !strings.Contains(path.RawQuery, "file=") {
		path.RawQuery += "&file=study.throng"
	}
	return method, path, body, awaited
}

// send reports whether the request need not be sent again.
func (r request) send(f *folder, host string) bool {
	method, path, body, awaited := r.parts()
	if strings.Contains(body, "$STUDY") {
		text, err := json.Marshal(f.read("study.yaml"))
		f.must(err)
		body = strings.ReplaceAll(body, "$STUDY", string(text))
	}
	body = strings.ReplaceAll(body, "$VERSION", gjson.GetBytes(f.lastReply, "version").Raw)
	sent, err := http.NewRequestWithContext(f.b.Context(), method, "http://"+host+"/api"+path.String(), strings.NewReader(body))
	f.must(err)
	sent.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(sent)
	f.must(err)
	defer response.Body.Close()
	f.lastReply, err = io.ReadAll(io.LimitReader(response.Body, 600))
	f.must(err)
	_, err = io.Copy(io.Discard, response.Body)
	f.must(err)
	in := func(state string) bool { return gjson.GetBytes(f.lastReply, "state").Str == state }
	if response.StatusCode != http.StatusOK || in("failed") || awaited == "done" && in("paused") {
		f.b.Fatalf("%s: %s: %s", r, response.Status, f.lastReply)
	}
	return awaited == "" || in(awaited)
}

// python runs lines that have study, results, and the keywords model. It leaves out the time that importing takes.
// It is skipped unless THRONG_TEST_PYTHON names a Python that has pandas.
func python(name string, lines ...string) operation {
	const prelude = `import sys, time, pandas, throng_sim as throng
print(time.process_time())
study, results, model = throng.Study("study.yaml"), throng.Results("study.throng"), {"model": "compatible/fake", "base_url": sys.argv[1]}
`
	return operation{"Python: " + name, nil, func(f *folder) cost {
		program := os.Getenv("THRONG_TEST_PYTHON")
		if program == "" {
			return cost{}
		}
		source, err := filepath.Abs("../../python/src")
		f.must(err)
		var printed strings.Builder
		p := f.process(program, "-B", "-c", prelude+strings.Join(lines, "\n"), f.model)
		p.Env, p.Stdout = append(p.Env, "PYTHONPATH="+source, "THRONG_BINARY="+f.binary, "OPENBLAS_NUM_THREADS=1"), &printed
		total, importing := p.start().end(0), 0.0
		_, err = fmt.Sscan(printed.String(), &importing)
		f.must(err)
		return cost{total.seconds - importing, total.mebibytes}
	}}
}
