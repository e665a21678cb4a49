// The one file in an archive: gzip, xz, zstd, bzip2, zip or tar.
#pragma once

#include <memory>
#include <string_view>

#include "bbp/verify/formats/source.h"

namespace bbp::formats {

// `head` is the start of a file.
bool isArchive(std::string_view head);

// Needs an archive. The stream refuses one that is cut off or damaged, or holds a second file, at
// its end or sooner.
std::unique_ptr<ByteStream> unpacked(Source archive);

}  // namespace bbp::formats
