package upstream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	apidispatcher "k8s.io/kubernetes/pkg/scheduler/backend/api_dispatcher"
	apicalls "k8s.io/kubernetes/pkg/scheduler/framework/api_calls"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

func init() {
	metrics.InitMetrics()
	klog.SetLogger(klog.Logger{})
}

// The real client, so that its paths, bodies and handling of Retry-After are compared too.
var client = must(kubernetes.NewForConfigAndClient(
	&rest.Config{Host: "localhost", QPS: -1, ContentConfig: rest.ContentConfig{ContentType: "application/json"}},
	&http.Client{Transport: transport{}},
))

// A dispatcher drives upstream's, in a synctest bubble. Its methods return once every goroutine
// has come to rest, so a sequence takes the same course each time.
type dispatcher struct {
	real *apidispatcher.APIDispatcher
	open []*queued
	over chan struct{}
}

func newDispatcher(t *testing.T) *dispatcher {
	d := &dispatcher{real: apidispatcher.New(client, 1, apicalls.Relevances), over: make(chan struct{})}
	// A closed dispatcher still takes calls, and its Run starts those that wait and then ends. That
	// is Muster's tick.
	d.real.Close()
	t.Cleanup(func() {
		close(d.over)
		time.Sleep(time.Minute) // Of the bubble's clock, to let a failed sequence's retries end.
	})
	return d
}

func (d *dispatcher) add(c *call, pod *v1.Pod) {
	// There is room for a second result, which upstream's callers never read.
	q := &queued{APICall: upstreamCall(c, pod), call: c, results: make(chan error, 2), over: d.over}
	d.open = append(d.open, q)
	_ = d.real.Add(q, fwk.APICallOptions{OnFinish: q.results}) // The error is a result too.
	d.collect()
}

func (d *dispatcher) sync(pod *v1.Pod) {
	must(d.real.SyncObject(pod))
	d.collect()
}

func (d *dispatcher) run() {
	d.real.Run(klog.Background())
	d.collect()
}

func (d *dispatcher) collect() {
	synctest.Wait()
	for _, q := range d.open {
		for len(q.results) > 0 {
			if result := resultOf(<-q.results); q.call.upstream.result == "" {
				q.call.upstream.result = result
			} else {
				q.call.unreadResult = result
			}
		}
	}
}

func upstreamCall(c *call, pod *v1.Pod) fwk.APICall {
	if c.isBinding() {
		return apicalls.NewPodBindingCall(&v1.Binding{
			ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
			Target:     v1.ObjectReference{Kind: "Node", Name: c.node},
		})
	}
	var nomination *fwk.NominatingInfo
	if c.nomination != nil {
		nomination = &fwk.NominatingInfo{NominatingMode: fwk.ModeOverride, NominatedNodeName: *c.nomination}
	}
	return apicalls.NewPodStatusPatchCall(pod, c.condition.DeepCopy(), nomination)
}

func resultOf(err error) string {
	var status *apierrors.StatusError
	switch {
	case err == nil:
		return "success"
	case errors.Is(err, fwk.ErrCallSkipped):
		return "skipped"
	case errors.Is(err, fwk.ErrCallOverwritten):
		return "overwritten"
	case errors.As(err, &status):
		return failed(int(status.ErrStatus.Code))
	}
	return failed(0)
}

// queued is upstream's call, unchanged but for taking note of what happens to it.
type queued struct {
	fwk.APICall
	call    *call
	results chan error
	over    <-chan struct{}
}

type queuedKey struct{}

func (q *queued) Merge(older fwk.APICall) error {
	old := older.(*queued)
	q.call.merged = old.call
	return q.APICall.Merge(old.APICall)
}

func (q *queued) Execute(ctx context.Context, client kubernetes.Interface) error {
	q.call.executed = true
	return q.APICall.Execute(context.WithValue(ctx, queuedKey{}, q), client)
}

// transport holds each request until the sequence answers it.
type transport struct{}

func (transport) RoundTrip(sent *http.Request) (*http.Response, error) {
	defer sent.Body.Close()
	q := sent.Context().Value(queuedKey{}).(*queued)
	replies := make(chan reply)
	q.call.upstream.tries++
	q.call.pod.upstreamInFlight = &request{
		method:      sent.Method,
		path:        sent.URL.Path,
		contentType: sent.Header.Get("Content-Type"),
		body:        bytes.TrimSpace(must(io.ReadAll(sent.Body))),
		call:        q.call,
		answer:      func(r reply) { replies <- r },
	}
	select {
	case r := <-replies:
		return responseOf(r)
	case <-q.over:
		return nil, context.Canceled
	}
}

func responseOf(r reply) (*http.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	switch r.status {
	case refused:
		return nil, syscall.ECONNREFUSED
	case lost:
		return nil, io.ErrUnexpectedEOF
	case timedOut:
		return nil, context.DeadlineExceeded
	case http.StatusTooManyRequests:
		header.Set("Retry-After", "1")
	}
	return &http.Response{StatusCode: r.status, Header: header, Body: io.NopCloser(bytes.NewReader(r.body))}, nil
}
