package runner_test

import (
	"fmt"
	"testing"

	"github.com/throng/throng/internal/test/studytest"
)

func TestSizesThatShareTheirProfilesRunAsEachWouldAlone(t *testing.T) {
	study := studytest.Write(t, `
population: {file: people.csv, size: 5, add: [{name: Mayor, age: 70}], persona: "You are {age}."}
network: {generate: small-world, k: 2}
steps: 2
worlds: {twitter: {activation: 1}}`, "people.csv", "age,secret\n20,a\n30,b\n40,c\n")
	const ofSize = `SELECT hash, count(*), max(iif(name = 'Mayor', agent, 0)), sum(profile ->> 'age'), max(instr(profile, 'secret'))
		FROM runs JOIN agents USING (run) WHERE NOT instr(factors, 'size') OR instr(factors, ?)`
	sweep := studytest.Run(t, study, studytest.Sets("factors={population.size: [4, 9, 6]}"))
	for _, size := range []int{4, 9, 6} {
		alone := studytest.Run(t, study, studytest.Sets(fmt.Sprint("population.size=", size)))
		alone.Want("SELECT count(*) FROM agents", fmt.Sprint(size+1))
		sweep.Want(ofSize, alone.Text(ofSize, size), size)
	}
	sweep.Want("SELECT count(DISTINCT columns), max(length(columns)) < 9 FROM _populations", "1|1")
}
