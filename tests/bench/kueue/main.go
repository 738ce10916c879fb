// Command kueue times Kueue's topology-aware placement for `make bench`. Like tests/upstream/bench it
// answers each line, "VERB MEMBERS NODES", with the nanoseconds of one round. "place" has a snapshot
// already, and "cycle" takes one first, as Kueue's scheduler does.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/features"
	"sigs.k8s.io/kueue/pkg/resources"
)

const (
	name = "gpus"
	gpu  = "nvidia.com/gpu"
)

// emptyCluster has no local queues or workloads for the cache to list.
type emptyCluster struct{ client.Client }

func (emptyCluster) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

// The nodes of tests/bench/planner_bench.cc: racks of 20, and blocks of 25 racks.
func makeNode(number int) *corev1.Node {
	host := fmt.Sprint("n", number)
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: host, Labels: map[string]string{
			"block": fmt.Sprint("b", number/500), "rack": fmt.Sprint("r", number/20), corev1.LabelHostname: host,
		}},
		Status: corev1.NodeStatus{
			Allocatable: corev1.ResourceList{
				"cpu": resource.MustParse("64"), "pods": resource.MustParse("110"), gpu: resource.MustParse("8"),
			},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
}

func makeCache(ctx context.Context, nodes int) *scheduler.Cache {
	meta := metav1.ObjectMeta{Name: name}
	cache := scheduler.New(emptyCluster{})
	cache.AddOrUpdateTopology(logr.Discard(), &kueue.Topology{ObjectMeta: meta, Spec: kueue.TopologySpec{
		Levels: []kueue.TopologyLevel{{NodeLabel: "block"}, {NodeLabel: "rack"}, {NodeLabel: corev1.LabelHostname}},
	}})
	cache.AddOrUpdateResourceFlavor(logr.Discard(), &kueue.ResourceFlavor{ObjectMeta: meta,
		Spec: kueue.ResourceFlavorSpec{TopologyName: ptr.To[kueue.TopologyReference](name)}})
	quota := kueue.FlavorQuotas{Name: name, Resources: []kueue.ResourceQuota{{Name: gpu}}}
	check(cache.AddClusterQueue(ctx, &kueue.ClusterQueue{ObjectMeta: meta, Spec: kueue.ClusterQueueSpec{
		ResourceGroups: []kueue.ResourceGroup{{CoveredResources: []corev1.ResourceName{gpu}, Flavors: []kueue.FlavorQuotas{quota}}},
	}}))
	for i := range nodes {
		cache.TASCache().SyncNode(makeNode(i))
	}
	return cache
}

// place finds whole nodes for the members, in few racks.
func place(ctx context.Context, room *scheduler.TASFlavorSnapshot, members int) {
	result := room.FindTopologyAssignmentsForFlavor(ctx, scheduler.FlavorTASRequests{{
		PodSet:            &kueue.PodSet{Name: name, TopologyRequest: &kueue.PodSetTopologyRequest{Preferred: ptr.To("rack")}},
		SinglePodRequests: resources.NewRequestsFromMap(map[corev1.ResourceName]int64{"cpu": 1, gpu: 8}),
		Count:             int32(members),
	}})
	if failure := result.Failure(); failure != nil || len(result[name].TopologyAssignment.Domains) != members {
		log.Fatalf("the members were not placed: %v", failure)
	}
}

func main() {
	// Faster than its default.
	check(feature.DefaultMutableFeatureGate.SetFromMap(map[string]bool{string(features.TASCacheTopologyTree): true}))
	ctx := logr.NewContext(context.Background(), logr.Discard())
	var cache *scheduler.Cache
	var room *scheduler.TASFlavorSnapshot
	for {
		var verb string
		var members, nodes int
		if _, err := fmt.Scanln(&verb, &members, &nodes); err != nil {
			return
		}
		if cache == nil {
			cache = makeCache(ctx, nodes)
		}
		start := time.Now()
		if room == nil || verb == "cycle" {
			snapshot, err := cache.Snapshot(ctx)
			check(err)
			room = snapshot.ClusterQueue(name).TASFlavors[name]
		}
		place(ctx, room, members)
		fmt.Println(time.Since(start).Nanoseconds())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
