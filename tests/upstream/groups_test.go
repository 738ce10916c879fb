package upstream

import (
	"cmp"
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/scheduler/backend/workloadmanager"
)

// The documented differences in groups. Each comes with a correction of upstream's state, after
// which the sides must agree in full.
const (
	deletedRule  = "a deleted pod is not assumed or forgotten"
	boundRule    = "a bound pod is not assumed or forgotten"
	newUIDRule   = "a changed UID is a deletion and an addition"
	finishedRule = "a group outlives its pods' finishing"
)

var groupRules = []string{deletedRule, boundRule, newUIDRule, finishedRule}

type groupKey struct {
	namespace string
	v1.WorkloadReference
}

func groupOf(pod *v1.Pod) groupKey {
	return groupKey{pod.Namespace, *cmp.Or(pod.Spec.WorkloadRef, &v1.WorkloadReference{})}
}

func (k groupKey) String() string {
	if k.Name == "" {
		return "no group"
	}
	return fmt.Sprintf("the group %q", []string{k.namespace, k.Name, k.PodGroup, k.PodGroupReplicaKey})
}

// groups is upstream's manager, and every key that a pod has named.
type groups struct {
	manager workloadmanager.WorkloadManager
	keys    []groupKey
}

func newGroups() *groups { return &groups{manager: workloadmanager.New()} }

// The scheduler's watch leaves finished pods out.
func schedulerSees(pod *v1.Pod) bool { return pod != nil && !podutil.IsPodTerminal(pod) }

// watchGroups shows upstream's manager the event that Muster has had.
func (s *sequence) watchGroups(before, after *v1.Pod) {
	g := s.groups
	if after != nil && after.Spec.WorkloadRef != nil && !slices.Contains(g.keys, groupOf(after)) {
		g.keys = append(g.keys, groupOf(after))
	}
	switch {
	case schedulerSees(before) && schedulerSees(after):
		g.manager.UpdatePod(before, after)
		if before.UID != after.UID {
			s.correctGroups(newUIDRule, func() {
				g.manager.DeletePod(before)
				g.manager.AddPod(after)
			})
		}
	case schedulerSees(before):
		g.manager.DeletePod(before)
	case schedulerSees(after):
		g.manager.AddPod(after)
	}
	s.compareGroups()
}

// assume counts a pod as placed on a node, or with no node forgets it.
func (s *sequence) assume(p *pod, node string) {
	apply, message := fwk.PodGroupInfo.ForgetPod, object{"op": "forget", "pod": p.ref()}
	if node != "" {
		apply, message = fwk.PodGroupInfo.AssumePod, object{"op": "assume", "pod": p.ref(), "node": node}
	}
	s.tell("%s %s", message["op"], p)
	s.send(message)

	manager, key := s.groups.manager, groupOf(p.lastSeen)
	if group, err := manager.PodGroupInfo(key.namespace, &key.WorkloadReference); err == nil {
		apply(group, p.uid)
	}
	if p.gone() || !schedulerSees(p.lastSeen) {
		s.correctGroups(deletedRule, func() { manager.DeletePod(p.lastSeen) })
	} else if isBound(p.lastSeen) {
		s.correctGroups(boundRule, func() {
			manager.DeletePod(p.lastSeen)
			manager.AddPod(p.lastSeen)
		})
	}
	s.compareGroups()
}

func (s *sequence) correctGroups(rule string, correct func()) {
	if s.groupDifference() != "" {
		s.fire(rule)
		correct()
	}
}

func (s *sequence) compareGroups() {
	if difference := s.groupDifference(); difference != "" {
		s.fail("%s", difference)
	}
	s.sizes.groups += len(s.groups.keys)
}

func (s *sequence) groupDifference() string {
	for _, key := range s.groups.keys {
		theirs, ours := s.upstreamMembers(key), s.musterMembers(key)
		if theirs == nil && ours != nil && ours.All == 0 && s.finishedPods(key) > 0 {
			s.fired[finishedRule] = true
			theirs = &members{}
		}
		if !theirs.equal(ours) {
			return fmt.Sprintf("%s differs\nupstream: %+v\nMuster:   %+v", key, theirs, ours)
		}
	}
	return ""
}

func (s *sequence) finishedPods(key groupKey) (n int) {
	for _, at := range s.places {
		if pod := at.muster.watched; pod != nil && podutil.IsPodTerminal(pod) && groupOf(pod) == key {
			n++
		}
	}
	return n
}

// The members of a group that have not finished. Nil stands for no such group.
type members struct {
	All                            int
	Unscheduled, Assumed, Assigned []types.UID
}

func (m *members) equal(other *members) bool {
	if m == nil || other == nil {
		return m == other
	}
	return m.All == other.All && slices.Equal(m.Unscheduled, other.Unscheduled) &&
		slices.Equal(m.Assumed, other.Assumed) && slices.Equal(m.Assigned, other.Assigned)
}

func (s *sequence) upstreamMembers(key groupKey) (m *members) {
	group, err := s.groups.manager.PodGroupInfo(key.namespace, &key.WorkloadReference)
	if err != nil {
		return nil
	}
	m = &members{All: len(group.AllPods()), Assumed: sets.List(group.AssumedPods()), Assigned: sets.List(group.AssignedPods())}
	defer func() {
		if recover() != nil { // After a deleted pod was forgotten.
			m.Unscheduled = []types.UID{"(panics)"}
		}
	}()
	for _, pod := range group.UnscheduledPods() {
		m.Unscheduled = append(m.Unscheduled, pod.UID)
	}
	slices.Sort(m.Unscheduled)
	return m
}

func (s *sequence) musterMembers(key groupKey) *members {
	reply := s.module.query("group", object{"key": object{
		"source": "workloadRef", "namespace": key.namespace,
		"name": key.Name, "podGroup": key.PodGroup, "replicaKey": key.PodGroupReplicaKey,
	}})
	if reply.Code == "not_found" {
		return nil
	}
	type refs []struct{ UID types.UID }
	group := decode[struct {
		Counts                         map[string]int
		Unscheduled, Assumed, Assigned refs
	}](reply.Value)
	sorted := func(pods refs) (uids []types.UID) {
		for _, pod := range pods {
			uids = append(uids, pod.UID)
		}
		slices.Sort(uids)
		return uids
	}
	all := -s.finishedPods(key)
	for _, n := range group.Counts {
		all += n
	}
	return &members{all, sorted(group.Unscheduled), sorted(group.Assumed), sorted(group.Assigned)}
}
