package cli_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
)

// The file is what an earlier build wrote, and is never made again. If this fails, mend the reader.
func TestAFileOfFormat1StaysReadable(t *testing.T) {
	const file = "format1.throng"
	u := newUser(t)
	packed, err := os.ReadFile("testdata/" + file + ".zst")
	u.check(err)
	decoder, err := zstd.NewReader(nil)
	u.check(err)
	defer decoder.Close()
	content, err := decoder.DecodeAll(packed, nil)
	u.check(err, os.WriteFile(u.path(file), content, 0o600))
	same := func(what string, got any, want string) {
		if t.Helper(); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", what, got, want)
		}
	}

	var report struct {
		Effects []struct {
			Arm, Baseline       string
			Estimate, Low, High float64
		}
	}
	u.check(json.Unmarshal(u.throng(0, "report", file, "--json", "--out", "page.html").out.Bytes(), &report))
	e := report.Effects[0]
	same("the effect", fmt.Sprintf("%s less %s: %.3f (%.3f to %.3f)", e.Arm, e.Baseline, e.Estimate, e.Low, e.High), "town less online: -0.208 (-0.738 to 0.321)")
	u.sees(bytes.NewBuffer(u.read("page.html")), "Each arm lives in other worlds.", "compatible/fake", "Travel", "The economy")

	same("the query", &u.throng(0, "sql", file, `SELECT count(*) AS calls, sum(length(request)) AS characters, sum(tokens_in) AS tokens,
		(SELECT sum(metres) FROM trips) AS metres FROM calls`).out, "calls,characters,tokens,metres\n165,468016,101964,145349.9\n")
	same("the hash", u.summary(u.throng(0, "resume", file, "--json")).Runs[0].Hash, "c94c776a88a764800abe4429945c8e8f")

	for _, format := range []string{"csv", "parquet", "oasis", "gexf"} {
		u.throng(0, "export", file, "--format", format)
	}
	for table, want := range map[string]string{
		"agents": "96", "answers": "96", "calls": "165", "components": "24", "follows": "290", "impressions": "177", "infections": "16", "interviews": "1",
		"memories": "457", "posts": "32", "relationships": "350", "transitions": "44", "trips": "87", "viewings": "9", "whereabouts": "56",
	} {
		rows, err := csv.NewReader(bytes.NewReader(u.read("format1-csv/" + table + ".csv"))).ReadAll()
		u.check(err)
		same(table+".csv", len(rows)-1, want)
		columns := bytes.NewReader(u.read("format1-parquet/" + table + ".parquet"))
		opened, err := parquet.OpenFile(columns, columns.Size())
		u.check(err)
		same(table+".parquet", opened.NumRows(), want)
	}
	const post = `The café's water is "poisoned"`
	u.sees(bytes.NewBuffer(u.read("format1-csv/posts.csv")), `"The café's water is ""poisoned"""`)
	posts, err := parquet.ReadFile[struct {
		Content string `parquet:"content,optional"`
	}](u.path("format1-parquet/posts.parquet"))
	u.check(err)
	u.sees(bytes.NewBufferString(fmt.Sprint(posts)), post)
	network := u.read("format1.gexf")
	same("nodes and edges", []int{bytes.Count(network, []byte("<node ")), bytes.Count(network, []byte("<edge "))}, "[12 49]")
	oasis, err := sql.Open("sqlite", u.path("format1.db"))
	u.check(err)
	var counts string
	u.check(oasis.QueryRow("SELECT concat_ws(' ', (SELECT count(*) FROM user), (SELECT count(*) FROM follow), count(*), sum(content = ?)) FROM post", post).Scan(&counts), oasis.Close())
	same("users, follows, posts and the planted one", counts, "12 49 10 1")

	server, link := serve(t, u.folder)
	for path, want := range map[string]string{
		"library?": "Each arm lives in other worlds.", "status?": `"done"`, "study?": `"town"`, "findings?": "-0.2083", "report?": "The economy",
		"series?metric=vote.agree&": "vote.agree", "tables?": "whereabouts", "agents?": "After today, I think this town", "call?call=165&": "What did you hear?",
		"posts?world=twitter&": "The café's water", "network?": `"nodes":[{`, "town?run=2&": "[-86,-1507,-212,-1520,1]", "frame?run=2&step=0&": "[384,234,", "record?run=2&agent=0&part=trips&": `[8,"shop","walk",0.5,6,0]`,
	} {
		if status, body := get(t, link, "/api/"+path+"file="+file); status != http.StatusOK || !bytes.Contains(body, []byte(want)) {
			t.Errorf("%s gave %d, want %q in %.300s", path, status, want, body)
		}
	}
	if u.check(server.Process.Signal(os.Interrupt), server.Wait()); !bytes.Equal(u.read(file), content) {
		t.Error("reading changed the file")
	}

	u.throng(0, "ask", file, "Why?", "--arm", "town", "--agent", "2")
	u.results(file).Want("SELECT question FROM interviews ORDER BY rowid", "What did you hear?; Why?")
}
