// The result of a run, as text and as JSON.
#pragma once

#include <string>
#include <string_view>

#include "app/cli/json.h"
#include "app/digits/outcome.h"
#include "bbp/checkpoint/certify.h"

namespace bbp::app {

// Devices of one model are counted together.
std::string describeDevices(const std::vector<WorkerReport>& workers, int ranks);
Json workerList(const std::vector<WorkerReport>& workers);

std::string_view describeAgreement(bool verified);

// The row of a summary, for a whole sum by `method`.
std::string selfCheckRow(std::optional<bool> selfCheck, Method method);

// By term there is no twin, not even for an empty share.
Json twinOrNull(const Share& share, Method method);

// What the difference between a sum and its twin points to, as a clause to append; or nothing.
std::string describeCulprit(const WholeSum& sum);

// The digits or the hash: empty unless the run is whole and passed every check.
std::string resultLine(const Outcome& outcome);

// The rows of a summary that tell how a run went, and not what it gave.
std::string workRows(const Outcome& outcome);

// A few lines for standard error, however many devices took part.
std::string summary(const Outcome& outcome);

// One object on one line. Keys may be added; those that exist keep their meaning.
std::string jsonReport(const Outcome& outcome);

// The same, for a command that adds keys.
Json reportObject(const Outcome& outcome);

}  // namespace bbp::app
