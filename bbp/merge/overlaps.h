// Adds up records that may overlap. Shares add and subtract, so the share between two boundaries is
// known whenever a chain of records, followed up or down, leads from one to the other.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bbp/checkpoint/state.h"

namespace bbp {

// The file of a record that is the difference of others.
inline constexpr std::size_t kSeveralFiles = ~std::size_t{0};

// A record that knows where it is stored. Its device is one of the whole run's.
struct FileRecord : Record {
  std::size_t file = 0;
  bool second = false;  // it is of the verifying sum
};

// Records that cannot all be right.
struct Conflict {
  Range range;
  std::vector<std::size_t> files;  // distinct, in order
};

struct Assembly {
  std::vector<FileRecord> cover;  // in order, with nothing twice, and with twins where possible
  std::vector<Range> gaps;        // what it leaves, in order
  Share total;                    // of the cover

  // What is given twice is compared.
  std::optional<Conflict> conflict;
  std::size_t repeats = 0;              // records that others had already given, and that agree
  std::vector<std::size_t> looseFiles;  // each has a record with an end that no other shares
};

// The records are of `spec`, lie within `whole`, and none is empty.
Assembly assemble(const SumSpec& spec, Range whole, std::span<const FileRecord> records);

}  // namespace bbp
