// What one file states of others: the lengths, decimal lines and hashes of a validation file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bbp/verify/options.h"
#include "bbp/verify/session.h"
#include "bbp/verify/verdict.h"

namespace bbp::verify {

// Fills in verdict.hashes[index]. A hash that may just be cut off is refused.
Status compareStated(Verdict& verdict, std::size_t index, std::uint64_t computed);

// Refuses a file of digits that ends before --up-to, unless another of `all` goes on from it.
void requireDigitsUpToLimit(Verdict& verdict, std::span<const Verdict> all, const Options& options);

// Refuses a file of digits whose length is not the one that a validation file among `all` states.
void requireStatedLength(Verdict& verdict, std::span<const Verdict> all, const Options& options);

// Judges the decimal rows and hash, as far as a decimal file among `all` has been found right.
void checkDecimalClaims(Verdict& verdict, std::span<const Verdict> all, Session& session);

}  // namespace bbp::verify
