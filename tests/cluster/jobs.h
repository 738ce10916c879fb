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
// Pods of no gang, which need one GPU each.
std::vector<TestPod> Loners(const std::string& name, int pods);
// Sets a field of every pod, as TestPod::With does.
std::vector<TestPod> AllWith(std::vector<TestPod> pods, const std::string& pointer,
                             const Json& value);

// How many of the pods show that message in Muster's condition.
std::size_t Saying(ControlPlane& cluster, const std::string& prefix, const std::string& message);
// The nodes whose pods need more GPUs than they have.
std::vector<std::string> OverbookedNodes(ControlPlane& cluster);

// Starts the gang "train" on GPUs that are free, and slows Muster, which needs --stdio, to a halt
// when about a quarter of it is bound.
void BindPartOfGang(ControlPlane& cluster, Muster& muster, const Process& scheduler, int size);
// Creates the pods with a priority above that of all others.
void CreateUrgent(ControlPlane& cluster, const std::vector<TestPod>& pods);

}  // namespace muster::test
