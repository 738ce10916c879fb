// Jobs that need GPUs, and where they end up.
#pragma once

#include <string>
#include <vector>

#include "cluster/control_plane.h"

namespace muster::test {

inline const std::string kRackLabel = "example.com/rack";

TestPod WithGpus(const TestPod& pod, int gpus);
// A gang whose members need `gpus` each.
std::vector<TestPod> Trainers(const std::string& name, int pods, int minimum, int gpus = 1);
// The same, all of which must start, and which state a run time unless that is empty.
std::vector<TestPod> TimedGang(const std::string& name, int pods, int gpus,
                               const std::string& run_time);
// Pods of no gang, which need one GPU each.
std::vector<TestPod> Loners(const std::string& name, int pods);
// Sets a field of every pod, as TestPod::With does.
std::vector<TestPod> AllWith(std::vector<TestPod> pods, const std::string& pointer,
                             const Json& value);

std::vector<TestPod> Lasting(std::vector<TestPod> pods, const std::string& run_time);
// Each on the next of these nodes, as if they had been scheduled.
std::vector<TestPod> Placed(std::vector<TestPod> pods, const std::vector<std::string>& nodes);

inline const std::string kJobs = "/apis/batch/v1/namespaces/ml/jobs";
// An indexed Job that is one gang, each of whose pods needs 8 GPUs.
Json JobOfNodes(const std::string& name, int nodes);

// Waits until Muster's condition on the first such pod has those words in its message.
bool Says(ControlPlane& cluster, const std::string& prefix, const std::string& words);
// How many of the pods have a message there that starts so.
std::size_t Saying(ControlPlane& cluster, const std::string& prefix, const std::string& message);
// The nodes whose pods need more GPUs than they have.
std::vector<std::string> OverbookedNodes(ControlPlane& cluster);

// The names of the pods that are being deleted, joined by spaces. With no kubelet, they stay.
std::string Terminating(ControlPlane& cluster);

// Starts the gang "train" on GPUs that are free, and slows Muster, which needs --stdio, to a halt
// when about a quarter of it is bound.
void BindPartOfGang(ControlPlane& cluster, Muster& muster, const Process& scheduler, int size);
// Every cluster has this class. The server would learn of a new one only after a while.
inline const std::string kUrgentClass = "system-cluster-critical";
// Creates the pods with a priority above that of all others.
void CreateUrgent(ControlPlane& cluster, const std::vector<TestPod>& pods);

}  // namespace muster::test
