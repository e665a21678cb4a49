#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/bbp/verify/formats/reading.h"

namespace bbp::formats {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

// As libarchive names them.
struct Packing {
  const char* filter;
  const char* format;
};

const std::vector<Packing> kPackings{{"gzip", "raw"},  {"xz", "raw"},    {"zstd", "raw"},
                                     {"bzip2", "raw"}, {nullptr, "zip"}, {"gzip", "ustar"}};

std::string packed(const Packing& packing, const Entries& entries) {
  std::size_t size = 1 << 16;
  for (const auto& entry : entries) size += entry.second.size();
  std::string bytes(size, '\0');
  archive* const writer = archive_write_new();
  if (packing.filter != nullptr) archive_write_add_filter_by_name(writer, packing.filter);
  archive_write_set_format_by_name(writer, packing.format);
  archive_write_set_options(writer, "compression-level=1");
  archive_write_set_bytes_in_last_block(writer, 1);
  EXPECT_EQ(archive_write_open_memory(writer, bytes.data(), bytes.size(), &size), ARCHIVE_OK);
  for (const auto& [name, content] : entries) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

std::string gzipped(const std::string& content) { return packed(kPackings[0], {{"pi", content}}); }

TEST(Archive, MayHoldAnyKindOfFile) {
  std::mt19937 random(6);
  const std::string digits = randomDecimals(200'000, random);
  for (const Packing& packing : kPackings) {
    const auto read = [&](const std::string& content) {
      return parsedOf(packed(packing, {{"pi.txt", content}}));
    };
    EXPECT_TRUE(digitsOf(read("3." + digits)) == digits);
    EXPECT_EQ(digitsOf(read({"\xFF\xFE\x33\0.\0\x31\0\x34\0", 10})), "14");
    EXPECT_EQ(read("position,digits\n9,85A308D3\n").kind, Kind::kTable);
    EXPECT_EQ(read(test::contentsOf("tests/data/pi-1.ycd")).kind, Kind::kYcd);
    expectRefusals({{packed(packing, {{"pi.txt", ""}}), "empty"}});
  }
}

TEST(Archive, IsReadFromAPipe) {
  const test::ScratchFolder folder;
  ASSERT_EQ(mkfifo(folder.file("pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { test::writeFile(folder.file("pipe"), gzipped("3.14159")); });
  EXPECT_EQ(digitsOf(readExpectedDigits(folder.file("pipe"))), "14159");
}

TEST(Archive, IsRefusedIfCutOrDamaged) {
  std::mt19937 random(7);
  const std::string digits = randomDecimals(3000, random);
  for (const Packing& packing : kPackings) {
    const std::string whole = packed(packing, {{"pi.txt", "3." + digits}});
    SCOPED_TRACE(whole.substr(0, 3));
    for (std::size_t size = whole.size() - 1; size > 6;
         size -= size + 30 > whole.size() ? 1 : size / 7) {
      expectRefusals({{whole.substr(0, size), "archive is cut off or damaged"}});
    }
    // libarchive writes zstd without its checksum.
    if (whole.starts_with("\x28\xB5")) continue;
    for (int trial = 0; trial < 30; ++trial) {
      std::string damaged = whole;
      damaged[200 + random() % (whole.size() - 400)] ^= static_cast<char>(1 << random() % 7);
      expectRefusals({{damaged, "archive is cut off or damaged"}});
    }
  }
}

TEST(Archive, OfSeveralGzipMembersHasEachChecked) {
  std::mt19937 random(8);
  const std::string digits = randomDecimals(400'000, random);
  std::string members = gzipped("3.");
  const std::size_t firstCrc = members.size() - 8;
  for (std::size_t at = 0; at < digits.size(); at += 65'536)
    members += gzipped(digits.substr(at, 65'536));
  EXPECT_TRUE(digitsOf(parsedOf(members)) == digits);
  EXPECT_TRUE(digitsOf(parsedOf(members + gzipped(""))) == digits);
  members[firstCrc] ^= 1;
  expectRefusals({{members, "CRC"}});
}

TEST(Archive, MustHoldOneFile) {
  const Packing zip{nullptr, "zip"};
  EXPECT_EQ(digitsOf(parsedOf(packed(zip, {{"pi/", ""}, {"pi/a", "3.14"}, {"__MACOSX/._a", "x"}}))),
            "14");
  expectRefusals(
      {{packed(zip, {{"a", "3.14"}, {"b", "3.15"}}), "several files, such as 'a' and 'b'"},
       {packed(zip, {{"[Content_Types].xml", "<a/>"}, {"xl/a", ""}}), "spreadsheet"},
       {gzipped(gzipped("3.14")), "twice"}});
}

TEST(Archive, TooLargeToHoldIsReadAgainAndCheckedToItsEnd) {
  std::mt19937 random(9);
  const std::string start = randomDigits(100'000, random);
  const std::string mebibyte = gzipped(std::string(1 << 20, '7'));
  std::string rest;
  for (int i = 0; i < 17; ++i) rest += mebibyte;
  const ParsedFile parsed = parsedOf(gzipped("3." + start) + rest + gzipped("ABC"));
  EXPECT_EQ(parsed.sequence->span().last, start.size() + (17 << 20) + 3);
  EXPECT_EQ(parsed.sequence->hash(7, 70'006), slowHash(start.substr(6, 70'000)));

  const std::string decimal = gzipped("3.14159") + rest;
  EXPECT_EQ(digitsOf(parsedOf(decimal, {.upTo = 6})), "141597");
  EXPECT_THROW(parsedOf(decimal.substr(0, decimal.size() - 9), {.upTo = 6}), std::runtime_error);
}

}  // namespace
}  // namespace bbp::formats
