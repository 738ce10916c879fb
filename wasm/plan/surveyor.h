#pragma once

#include "load/load_tracker.h"
#include "plan/job.h"
#include "plan/layout.h"
#include "plan/survey.h"

namespace muster {

// `layout` must have a level for the job's required topology.
Survey SurveyFor(const Job& job, const Cache& cache, const Layout& layout, const LoadTracker& load,
                 Millis now);

}  // namespace muster
