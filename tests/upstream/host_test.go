package upstream

import (
	"net/http"
	"slices"

	v1 "k8s.io/api/core/v1"
)

// send hands Muster a message, and does with the output what a host would.
func (s *sequence) send(message object) {
	for _, out := range s.module.send(message) {
		switch {
		case out.Out == "finished":
			s.onFinished(out)
		case out.Out == "request" && out.Method == http.MethodGet:
			s.reads = append(s.reads, out)
		case out.Out == "request":
			s.onWrite(out)
		default:
			s.fail("Muster answers %v with %+v", message, out)
		}
	}
}

func (s *sequence) respond(request int, r reply) {
	response := object{"op": "response", "request": request}
	switch r.status {
	case refused:
		response["error"] = "not_sent"
	case lost, timedOut:
		response["error"] = "unknown"
	case http.StatusTooManyRequests:
		response["retryAfterMs"] = 1000
		fallthrough
	default:
		response["status"], response["body"] = r.status, string(r.body)
	}
	s.send(response)
}

func (s *sequence) onWrite(out output) {
	type named struct{ Metadata struct{ UID string } }
	uid := decode[named](out.Body).Metadata.UID
	pods := s.podsWhere(func(p *pod) bool { return p.String() == uid })
	if len(pods) == 0 {
		s.fail("Muster's request names no pod's UID: %s", out.Body)
	}
	p := pods[0]
	oldest := slices.IndexFunc(p.calls, func(c *call) bool {
		return c.isOpen() && c.isBinding() == (out.Method == http.MethodPost)
	})
	if oldest < 0 || p.musterInFlight != nil {
		s.fail("Muster's request is one too many: %s %s %s", out.Method, out.Path, out.Body)
	}
	c := p.calls[oldest]
	c.muster.tries++
	c.noteSending()
	p.musterInFlight = &request{
		method: out.Method, path: out.Path, contentType: out.ContentType, body: out.Body, call: c,
		answer: func(r reply) {
			s.checkWrite(c, r.status)
			s.respond(out.Request, r)
		},
	}
	s.tell("    Muster sends %s", p.musterInFlight)
}

func (s *sequence) onFinished(out output) {
	c := s.calls[out.ID]
	if !c.isOpen() {
		s.fail("Muster gives %s a second result", c.id)
	}
	c.muster.result = out.Result
	if out.Result == "failed" {
		c.muster.result = failed(out.Status)
	}
	s.tell("    Muster ends %s: %s %s%s", c.id, c.muster.result, out.Code, out.By)
	if by := s.calls[out.By]; by != nil && by.isPatch() == c.isPatch() {
		by.absorbed = c.withAbsorbed()
		return
	}
	c.foundBound = c.isBinding() && (out.Result == "success" || out.Code == "already_bound")
	c.endsWithBinding = out.By != ""
	s.checkResult(c, out)
}

// storedPod is the pod on Muster's server, or nil if it has been deleted there.
func (p *pod) storedPod() *v1.Pod {
	if p.is(p.muster.stored) {
		return p.muster.stored
	}
	return nil
}
