// Command bench is the Go side of `make bench`. It reads one request a line, "VERB NUMBER TEXT", and
// answers each with one line: a pod to work on, or the cost of one round of upstream's work.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

// A round does its work once, and returns the time for each operation.
type round func() time.Duration

func prepare(verb, text string, number int) round {
	switch verb {
	case "json", "protobuf":
		return watchEvents(verb, text, number)
	case "plain-json", "plain-protobuf":
		return decodePods(verb == "plain-json", text, number)
	case "merge":
		return mergePatches(text, number)
	case "remove":
		return removeCalls(number)
	case "score":
		return decodeAndEncode([]byte(text))
	}
	log.Fatalf("unknown verb %q", verb)
	return nil
}

func main() {
	metrics.Register()
	prepared := map[string]round{}
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<20)
	for requests.Scan() {
		request := requests.Text()
		var verb string
		var number int
		must(fmt.Sscan(request, &verb, &number))
		text := strings.SplitN(request, " ", 3)[2]
		switch verb {
		case "pod":
			fmt.Printf("%s\n", encode(makePod(text, number)))
		case "heap":
			fmt.Println(heapOfOnePod(text, number))
		default:
			if prepared[request] == nil {
				clear(prepared) // Another case's objects would slow the garbage collector.
				prepared[request] = prepare(verb, text, number)
			}
			fmt.Println(prepared[request]().Nanoseconds())
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
