// A shortfall in words.
#pragma once

#include "cache/cache.h"
#include "plan/job.h"
#include "plan/search/place.h"
#include "plan/survey.h"
#include "plan/verdict.h"

namespace muster {

// `survey` must still have the room in which the search found the shortfall: what is free for
// kDoesNotFit, and all of it for kNeverFits.
Verdict Explain(Verdict::Kind kind, const Job& job, const Survey& survey,
                const plan::Shortfall& shortfall, const Cache& cache);

}  // namespace muster
