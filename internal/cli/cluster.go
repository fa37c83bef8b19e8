package cli

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/runner/cluster"
)

// clusterFlags are those of both ends of a cluster.
type clusterFlags struct {
	Cluster string `group:"Cluster" placeholder:"URL" help:"NATS servers, comma-separated. Beyond loopback, set THRONG_CLUSTER_TOKEN or THRONG_CLUSTER_CREDS."`
	TLSCA   string `group:"Cluster" name:"tls-ca" placeholder:"FILE" help:"Trust the other end's certificate if this authority signed it."`
	TLSCert string `group:"Cluster" name:"tls-cert" placeholder:"FILE" help:"This end's certificate."`
	TLSKey  string `group:"Cluster" name:"tls-key" placeholder:"FILE" help:"Its key."`
	Metrics string `group:"Cluster" placeholder:"HOST:PORT" help:"Serve Prometheus metrics at /metrics."`
	Log     string `group:"Cluster" enum:",text,json" default:"" placeholder:"text|json" help:"Write standard error as a structured log."`

	config cluster.Config
}

func (f *clusterFlags) access() cluster.Access {
	return cluster.Access{
		URLs: f.Cluster, Token: os.Getenv(cluster.TokenVariable), Creds: os.Getenv(cluster.CredsVariable), CA: f.TLSCA, Cert: f.TLSCert, Key: f.TLSKey,
	}
}

// observe starts the log and the metrics, which last as long as the command.
func (f *clusterFlags) observe(c *console) error {
	switch f.Log {
	case "json":
		c.log = slog.New(slog.NewJSONHandler(c.err, nil))
	case "text":
		c.log = slog.New(slog.NewTextHandler(c.err, nil))
	}
	warnings := slog.NewTextHandler(warner{c}, &slog.HandlerOptions{Level: slog.LevelWarn, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
			return slog.Attr{}
		}
		return a
	}})
	f.config = cluster.Config{Log: cmp.Or(c.log, slog.New(warnings)), Metrics: cluster.NewMetrics()}
	if f.Metrics == "" {
		return nil
	}
	listener, err := net.Listen("tcp", f.Metrics)
	if err != nil {
		return badInput(fmt.Errorf("%w; choose another address with --metrics", err))
	}
	c.tell("Metrics are at http://%s/metrics", listener.Addr())
	server := &http.Server{Handler: f.config.Metrics, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it ends with the process
	return nil
}

// exactBuild tells apart builds that have no version of their own, by their bytes.
func exactBuild() string {
	build := runner.Build()
	if !strings.Contains(build, "(devel)") && !strings.Contains(build, "+dirty") {
		return build
	}
	path, _ := os.Executable()
	program, _ := os.ReadFile(path) // if it cannot be read, it matches only the like
	return fmt.Sprintf("%s %08x", build, crc32.ChecksumIEEE(program))
}

// logLine logs what would be told, at the level that its first word gives.
func (c *console) logLine(line string) {
	if warning, ok := strings.CutPrefix(line, "Warning: "); ok {
		c.log.Warn(warning)
	} else if failure, ok := strings.CutPrefix(line, "throng: "); ok {
		c.log.Error(failure)
	} else {
		c.log.Info(line)
	}
}

// A warner tells each line that is written to it.
type warner struct{ *console }

func (w warner) Write(line []byte) (int, error) {
	w.tell("Warning: %s", strings.TrimSpace(strings.TrimPrefix(string(line), "msg=")))
	return len(line), nil
}

type listenFlag struct {
	ClusterListen string `group:"Cluster" placeholder:"HOST:PORT" help:"Embed a NATS server for workers to join, in place of --cluster."`
}

type coordinatorFlags struct {
	Pace time.Duration `placeholder:"TIME" help:"The least time from one step's start to the next, for a run that is watched."`
	clusterFlags
	listenFlag
	Share      string `group:"Cluster" enum:",runs,decisions,nothing" default:"" placeholder:"runs|decisions|nothing" help:"What workers get. The default is decisions if a model makes them, and otherwise whole runs."` //nolint:lll // a tag cannot be split
	Stream     bool   `group:"Cluster" help:"Publish events and metrics on NATS, and take live entries from it."`
	MQTTListen string `group:"Cluster" name:"mqtt-listen" placeholder:"HOST:PORT" help:"Have the embedded server speak MQTT too."`

	coresGiven bool
}

const shareNothing = "nothing"

// connect joins or starts the cluster, before the study is touched. The link is nil if none is asked for.
func (f *coordinatorFlags) connect(c *console, options *runner.Options) (*cluster.Link, error) {
	clustered := f.Cluster+f.ClusterListen != ""
	options.Elsewhere, f.coresGiven = clustered && f.Share != shareNothing, options.Workers > 0
	if fault := f.conflict(clustered, options); fault != "" {
		return nil, badInput(errors.New(fault))
	}
	if err := f.observe(c); err != nil || !clustered {
		return nil, err
	}
	access := f.access()
	f.config.Build = exactBuild()
	access.Listen, access.MQTT = f.ClusterListen, f.MQTTListen
	link, err := cluster.Connect(access, "throng run")
	if err == nil && options.Elsewhere {
		if err = link.CheckJetStream(c.ctx); err != nil {
			link.Close()
		}
	}
	return link, badInput(err)
}

// conflict words what is wrong with the flags together, if anything is.
func (f *coordinatorFlags) conflict(clustered bool, options *runner.Options) string {
	switch {
	case f.Cluster != "" && f.ClusterListen != "":
		return "give --cluster or --cluster-listen, not both"
	case !clustered && (f.Stream || f.Share+f.TLSCA+f.TLSCert+f.TLSKey != ""):
		return "--share, --stream and --tls-* have no effect without --cluster or --cluster-listen; add one"
	case f.MQTTListen != "" && (f.ClusterListen == "" || !f.Stream):
		return "--mqtt-listen goes with --cluster-listen and --stream; a cluster of your own speaks MQTT if its configuration says so"
	case f.Share == shareNothing && !f.Stream:
		return "--share nothing leaves the cluster unused; add --stream, or leave the cluster out"
	case options.Elsewhere && len(options.BaseURLs)+len(options.AllowHosts) > 0:
		return "workers call the models, so give --base-url and --allow-host to them"
	case f.Pace < 0:
		return "--pace cannot be negative"
	}
	return ""
}

// drive runs a session, with whatever help the flags ask for.
func (f *coordinatorFlags) drive(c *console, link *cluster.Link, session *runner.Session) error {
	f.config.Metrics.Follow(session)
	if session.Pace(f.Pace); link == nil || session.Progress().Total == 0 {
		return c.watch(session)
	}
	kind := cluster.Kind(cmp.Or(f.Share, string(cluster.Runs)))
	if f.Share == "" && session.CallsModels() {
		kind = cluster.Decisions
	}
	switch {
	case kind == cluster.Runs && f.Pace > 0:
		return badInput(errors.New("--pace has no effect on whole runs that workers make; resume with --share decisions or nothing"))
	case kind == cluster.Runs && f.coresGiven:
		c.tell("Warning: --workers counts this machine's cores, which make no runs now; a worker takes --runs.")
	case kind == cluster.Decisions && !session.CallsModels():
		c.tell("Warning: no model makes this study's decisions, so workers get none; --share runs would use them.")
	}
	if f.Stream {
		stream, err := cluster.NewStream(link, session, func(warning string) { c.tell("Warning: %s", warning) })
		if err != nil {
			return err
		}
		defer stream.Close()
		c.tell("Streaming on %s, under %s.RUN.events and .metrics", link.URL, stream.Subject)
		if link.TokenFile != "" {
			c.tell("Clients need the token in %s", link.TokenFile)
		}
	}
	if kind != shareNothing {
		coordinator, err := cluster.Coordinate(c.ctx, link, session, kind, f.config)
		if err != nil {
			return badInput(err)
		}
		defer coordinator.Close()
		c.tell("Sharing out %s. Add workers with: %s", kind, commandLine("worker", "--cluster", link.URL))
	}
	return c.watch(session)
}

// again adds the flags that a resumed study needs to go on as it was.
func (f *coordinatorFlags) again(words []string) []string {
	for _, flag := range [][2]string{
		{"--cluster", f.Cluster}, {"--cluster-listen", f.ClusterListen}, {"--share", f.Share}, {"--mqtt-listen", f.MQTTListen},
		{"--tls-ca", f.TLSCA}, {"--tls-cert", f.TLSCert}, {"--tls-key", f.TLSKey}, {"--metrics", f.Metrics}, {"--log", f.Log},
	} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if f.Pace > 0 {
		words = append(words, "--pace", f.Pace.String())
	}
	if f.Stream {
		words = append(words, "--stream")
	}
	return words
}
