# The readers behind bbppi verify: a file in, positions and digits out.
add_library(bbp_formats STATIC
  decimal_stream.cpp
  detect.cpp
  digit_file.cpp
  digit_lists.cpp
  digit_sequence.cpp
  hash_line.cpp
  hex_text.cpp
  json_result.cpp
  other_reading.cpp
  passage_layout.cpp
  passage_reader.cpp
  passage_start.cpp
  position_list.cpp
  source.cpp
  surroundings.cpp
  table.cpp
  table_cells.cpp
  table_headings.cpp
  table_layout.cpp
  text_input.cpp
  unpack.cpp
  ycd.cpp
  ycruncher.cpp)
target_link_libraries(bbp_formats
  PUBLIC bbp_core bbp_decimal bbp_util
  PRIVATE bbppi_options archive::archive Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
