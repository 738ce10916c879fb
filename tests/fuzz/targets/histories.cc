// The files of `muster simulate --jobs`.
#include "files/text_file.h"
#include "fuzz/expect.h"
#include "fuzz/target.h"
#include "sim/history/csv.h"
#include "sim/history/job_table.h"
#include "support/paths.h"

namespace muster::fuzz {
namespace {

void CheckJobTable(std::string_view text) {
  const std::string cell = sim::csv::TextCell(text);
  std::string_view rest = cell;
  const auto row = sim::csv::TakeRow(rest, ',');
  Expect(row && row->size() == 1 && rest.empty() && row->front().ends_with(text),
         "a cell does not keep its text: ", cell);

  const auto history = sim::ReadJobTable(text, Symbol("file"), sim::kUsualGpu);
  if (!history) return Expect(history.error().starts_with("file"), history.error());
  for (const sim::PastJob& job : history->jobs) {
    Expect(job.submit >= history->start && history->start >= 0 && job.duration >= 0 &&
               job.Pods() > 0 && job.Gpus() >= 0,
           "the job ", job.name, " makes no sense");
  }
}

Texts JobTableSeeds() {
  return {shim::ReadFile(test::SourcePath("docs/examples/history/jobs.csv")),
          "sep=;\r\nName;Submit;Duration;Pods;GPUs;CPU;Memory;Priority\r\n"
          "\"a \"\"b\"\"\";3/14/26 1:05 PM +01;1-02:00:00,5;1 000;2,0;500m;1,5 GiB;-1\r\n"};
}

const Registered kJobTable({.name = "jobs",
                            .check = CheckJobTable,
                            .seeds = JobTableSeeds,
                            .longest_input = 400,
                            .is_json = false});

}  // namespace
}  // namespace muster::fuzz
